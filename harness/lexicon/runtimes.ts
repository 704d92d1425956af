import { fieldLanguages } from './descriptions.ts'

// Fixed wording of runtimes, SDKs and validators, which is the same whatever language a library speaks.

/** The MCP SDKs check results themselves, and turn a bad one into a refusal. */
export const caughtByServer =
  /Output validation error|does not match the tool's output schema|has an output schema but|validation errors? for \w+Output\b/

export const stringifiedObject =
  /\[object (?:Object|Promise|Map|Set)\]|\[native code\]|<(?:bound method|built-in method|function|[\w.]+ object) [^>]{0,80}?at 0x|dict_(?:keys|values|items)\(\[/g

export const stringifiedHole = /undefined|Invalid Date\b|\bNaN(?=\b|px|ms|kg|[dhms]\b)/g

export const stringifiedInfinity = /\b(?:Infinity|inf|nan)\b/g

export const regexComplaint = /regular expression|(?<!JSON )at position \d+$/

export const jsonComplaint =
  /JSON|looking for beginning of|Expecting (?:value|property|'.' delimiter)|(?:Extra data|starting at|character at|escape): line/

/** A parser's complaint is a fair answer to a field that is meant to be in its language. */
export const parserComplaints: [complaint: RegExp, meant: RegExp][] = [
  [regexComplaint, fieldLanguages.regex],
  [jsonComplaint, fieldLanguages.json],
  [
    /syntax error|unrecognized token|no such (?:table|column)|SQL|sqlite3|null character|one statement|constraint|already exists|datatype mismatch|quoted (?:string|identifier)/i,
    fieldLanguages.sql,
  ],
  [/by zero|math (?:domain|range)|name '\w+' is not defined/i, fieldLanguages.formula],
  [/time zone|locale/, fieldLanguages.zone],
  [/sh: |Command failed|exit status/, fieldLanguages.shell],
  [/null byte|The argument 'path'/, fieldLanguages.path],
]

/** Python's words for a call that does not fit a function's signature. */
export const unexpectedKeyword = /^[\w.<>]+\(\) got an unexpected keyword argument/

/** All that Python's MCP servers say of an exception that the handler did not expect. */
export const maskedException = /^Error (?:executing|calling) tool '?[\w.-]+'?$/

export const internalError = /^Internal (?:server )?error$/i

export const zoneComplaint = /time zone|locale/

/** Captures the key of a KeyError behind words that do not ask for it. */
export const endsInKey = /^(?!.*(?:missing|required|need|provide)).*: '(\w+)'$/i

export const fatalLine = /^.*(?:Error|Exception|panic|FATAL).*$/m

/** What the MCP SDKs put before a message. In a table it would fill the cell. */
export const sdkPrefix =
  /^(?:MCP error -\d+: |Input validation error: |(?:Invalid arguments for|Error executing) tool \S+ |\d+ validation errors? for \S+ )+/

/** A status or an error code, which is no bound. */
export const statusCode =
  /\b(?:code|status|HTTP|error)\W{0,3}\d+|\b4(?:00|22):? (?=bad|unprocessable|invalid)/gi

/** Python's jsonschema opens with the value in place of the field, and the value may hold other names. */
export const jsonschemaMessage =
  /(?:['\]}\d…]|None|True|False) (?:is not (?:of type|one of|a multiple of|valid under|an? ')|is (?:less|greater) than (?:or equal to )?the m|is too (?:long|short)|does not match '|should be non-empty|has non-unique|was expected)/

export const syntaxComplaint = /regular expression|JSON|at position|by zero|domain error|Expecting/

/** These may be fair answers to a path, but not to one that works when the calls take turns. */
export const fileError = /\b(ENOENT|EEXIST|EBADF|EMFILE)\b|\[Errno \d+\]/

export const missingRecordError = /ENOENT|No such file|KeyError|of (undefined|null)|NoneType/

export const ownExit = /exited with code (?!(?:1|2|7|101|13\d)\.)\d+\.$/

/** What SDKs and validators put around an author's message. */
export const messageWrappers = [
  /MCP error -?\d+:|\b\d+ validation errors? for [\w.[\]-]+|For further information visit \S+/g,
  // pydantic's appendix repeats the input, which for a missing field is every other field.
  /\[type=\w+, input_value=.*?, input_type=\w+\]/g,
  // Only as keys of an envelope: in a sentence, or in a map of errors by field, such a word is a field's name.
  /(?<=[{,]\s{0,40})(?<!"(?:errors|fields|fieldErrors)": ?\{\s{0,40}(?!"(?:message|msg|code)"))"(?:status|code|kind|type|name|ok|success|isError|errors?|errorCode|message|msg|text|reason|details?|hint)": ?(?![[{ ])/g,
  /"(?:error|errors|issues|content|details?)": ?(?=[[{])|"(?:path|loc)": ?(?=\[(?!"[A-Z]\w+ ))/g,
]

/** What ajv adds to its complaint about a reference. */
export const ajvSchemaId = / from id (schema-\d+|#)$/

/** What the Python SDK and FastMCP say when a handler asks for input in the stateless way, after a handshake. */
export const statelessOnly = /^Handler returned an invalid result$|returned an InputRequiredResult\b/

/** The SDKs for TypeScript and Python check a handler's result themselves, and send this in its place. */
export const rejectedResult =
  /^(?:MCP error -32602: )*Invalid tools\/call result: |^Handler returned an invalid result$/

/** The OpenAI Agents SDK's words for arguments that it cannot take. */
export const invalidToolInput = /(?:\w+Error: )?Invalid JSON input for tool/

export const showsAHole = /\b(?:undefined|null|NaN|error)\b/i

export const notPermitted = /\bEPERM\b|operation not permitted/i

/** No argument or variable cures these. */
export const notInstalled =
  /Cannot find (?:module|package)|No module named|ImportError|was not found|SyntaxError|go: downloading|go\.sum/

/** V8, then Go, then Rust. */
export const otherFrame =
  /(?:\bat (?:async )?(?:[^\n()]{1,200} \()?)((?:file:\/\/)?\/[^\n]+?):(\d+):(\d+)|^\t(\S[^\n]*\.go):(\d+)|panicked at ([^\s:]+):(\d+)/gm

/** How a model's server turns down a part of a request. */
export const refusesSchema = /response.?format|schema|structured|grammar/i

export const refusesHistory = /^4|signature|reasoning|thinking/i

/** What a language prints for a value that is missing or is no text. */
export const stringifiedValue = /\bundefined\b|\[object \w+\]|\bNaN\b|%!\w?\(|<nil>|<[\w.]+ object at 0x/

/** What a template literal and console.log make of data. */
export const lostObject = /\[object Object\]|: \[(?:Object|Array)\]|\.\.\. \d+ more items?/
