import type { CodeInfo } from '../../core/finding.ts'

/** What one answer shows by itself, whichever suite made the call. */
export const answerCodes = {
  crash: {
    severity: 'error',
    title: 'A call ends the process',
    meaning:
      "The library's process died during or just after a call. Every other conversation that it served dies with it.",
    fix: 'Check the arguments first, await every promise, and turn a failure into a refusal; never exit from a handler.',
  },
  hang: {
    severity: 'error',
    title: 'A call never answers',
    meaning:
      'No answer came within the deadline. The model waits, and a busy loop holds up every other call too.',
    fix: 'Bound the work: put a maximum in the schema, avoid regular expressions that backtrack, and settle every promise. A skill that is slow by nature can declare timeoutMs.',
  },
  'raw-error': {
    severity: 'error',
    title: 'A runtime, database or shell error reaches the model',
    meaning:
      'The handler met input that it did not expect. The message is about its insides, so a model cannot tell what to change. From a database or a shell, it usually means that input is pasted into a command.',
    fix: 'Handle this input, or refuse it in words that name the field and what it takes.',
  },
  'stack-trace': {
    severity: 'error',
    title: 'A refusal holds a stack trace',
    meaning:
      'The trace shows paths and code to the model and its user, costs tokens, and says nothing that they can act on.',
    fix: "Return the error's message, and keep its stack for your log.",
  },
  'invalid-accepted': {
    severity: 'error',
    title: 'Arguments that break the schema are accepted',
    meaning:
      'Models do break schemas. The handler ran on such arguments and reported success, so nobody learns that it did something else than was meant.',
    fix: 'Validate arguments against the declared schema before the handler runs, or loosen the schema to what the handler takes.',
  },
  'failure-as-success': {
    severity: 'error',
    title: 'A failure is reported as a success',
    meaning:
      'The answer tells of a failure, but is not marked as one. Clients, retries and metrics take it for a result.',
    fix: "Mark it: isError: true on MCP; elsewhere { status: 'error', error } or a throw. An adapter's classify() can teach skillgate another form.",
  },
  'wrongly-missing': {
    severity: 'error',
    title: 'A field that is present or optional is refused as missing',
    meaning:
      'The call follows the schema, and the refusal asks for what was sent or need not be. The model can only send the same again.',
    fix: 'Test for absence and not for falsiness, since 0 and false are values. If the field is needed, list it in "required".',
  },
  'output-schema-broken': {
    severity: 'error',
    title: 'A result breaks its output schema',
    meaning: 'Clients that check results, as MCP asks them to, throw on it.',
    fix: 'Return what the output schema declares, or change the schema to what is returned.',
  },
  'corrupt-result': {
    severity: 'error',
    title: 'A result is corrupt',
    meaning:
      'It holds the trace of a value that went missing, such as "undefined" or NaN, JSON or a URL that pasted text has broken, or text that providers reject, such as half a surrogate pair.',
    fix: 'Handle the absent or empty value before the result is built, look keys up with Map or Object.hasOwn, encode text for where it goes, and cut it by code points.',
  },
  'arguments-pollute-prototype': {
    severity: 'error',
    title: 'Arguments change Object.prototype',
    meaning:
      'A key such as __proto__ was used to index a plain object, which changes every object in the process.',
    fix: 'Keep keys that come from arguments in a Map, or in an object with no prototype.',
  },
  'input-evaluated': {
    severity: 'error',
    title: 'Input is run as code',
    meaning:
      'An inert sum inside the input came back worked out. Whoever can put text in front of the model can run code there.',
    fix: 'Pass the value as data: no eval, no shell, parameters for SQL, and a template that is fixed.',
  },
  'undeclared-constraint': {
    severity: 'warning',
    title: 'A limit is enforced but not declared',
    meaning: 'The handler refuses a value that the schema allows. A model learns the rule only by failing.',
    fix: 'Put the limit in the schema, with minimum, maxLength, enum or the like.',
  },
  'oversized-result': {
    severity: 'warning',
    title: 'A result is too large for a model',
    meaning:
      'It is over 100,000 characters, about 25,000 tokens. Clients cut or reject it, or it crowds out the conversation.',
    fix: 'Page or cut the result, say that you did, and bound the arguments that set its size.',
  },
} satisfies Record<string, CodeInfo>

export type AnswerCode = keyof typeof answerCodes
