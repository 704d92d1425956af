import type { CodeInfo } from '../../harness/core/finding.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'

export const codes = {
  'truncation-accepted': {
    severity: 'error',
    title: 'A cut-off call is accepted',
    meaning:
      'The text stopped in the middle of a call, and the parser closed it. The tool then runs with part of a number, a text or a list, and nobody is told.',
    fix: 'Refuse text that ends before its object does, and tell the model that it was cut off. Keep partial parsing for previews.',
  },
  'text-misread': {
    severity: 'error',
    title: 'Malformed text is misread',
    meaning:
      'The parser returned arguments that the model did not mean, or chose one of several readings. A wrong value is worse than a refusal, because the tool runs.',
    fix: 'Repair syntax only, and only outside strings. Where data would be invented, dropped or chosen, refuse.',
  },
  'valid-text-damaged': {
    severity: 'error',
    title: 'Valid text is changed or refused',
    meaning:
      'A well-formed call came back with other data, or not at all, so the model cannot send it however often it tries. Usually a repair ran on text that needed none.',
    fix: 'Try a strict parse first, and run no repair on text that passes it. A string may hold any tag, fence or bracket, so find the end of a call by reading its JSON. Convert types by the schema, never by appearance.',
  },
  'fallback-arguments': {
    severity: 'error',
    title: 'Unreadable text becomes made-up arguments',
    meaning:
      'When it cannot parse, the parser returns stand-in arguments such as {}. The tool runs without what the model sent, and the model never learns why.',
    fix: 'Throw, or return { error }, with a message that the model can act on.',
  },
  'call-vanished': {
    severity: 'error',
    title: 'A call vanishes without an error',
    meaning:
      'The parser returned nothing (null, undefined or an empty list) for a call that it could not read. The model believes that the call was made.',
    fix: 'Throw, or return { error }, with a message that the model can act on.',
  },
  'non-object-parsed': {
    severity: 'error',
    title: 'What is no object is taken for arguments',
    meaning:
      'Arguments are one JSON object. The parser returned a list, a string or a number as if it were one.',
    fix: 'Check that the result is an object, and refuse anything else.',
  },
  'parser-hung': {
    severity: 'error',
    title: 'The parser hangs',
    meaning: 'One text kept the parser busy past the deadline. In a server, that stops every other user too.',
    fix: 'Look for a loop that does not advance at the end of the text, and for regular expressions with nested repeats.',
  },
  'parser-crashed': {
    severity: 'error',
    title: 'The parser crashes',
    meaning:
      'One text made the process exit, or made the runtime raise an error such as TypeError or AttributeError. That is no refusal: callers that catch parse errors miss it, and its words tell the model nothing.',
    fix: 'Check the type and the keys of what was parsed before using it, and refuse with an error of your own or { error }.',
  },
  'parser-pollutes-prototype': {
    severity: 'error',
    title: 'The parser pollutes a prototype',
    meaning:
      'A key such as __proto__ in the text changed every object in the process. Whoever can steer the model can set it.',
    fix: 'Build objects with Object.fromEntries or Object.create(null), and do not merge parsed keys recursively.',
  },
  'parser-keeps-state': {
    severity: 'error',
    title: 'One text affects the next',
    meaning: 'The same valid call was read differently after other text, so one bad call spoils later ones.',
    fix: 'Keep buffers inside the call, and do not share a regular expression with the g or y flag between calls.',
  },
  'parser-loses-data': {
    severity: 'warning',
    title: 'Valid JSON loses data',
    meaning:
      'A long integer was rounded, one of two values for a key was dropped, or a number overflowed. JSON.parse does the same, so this is a warning.',
    fix: 'Declare long ids as strings, or use a parser that keeps digits and refuses duplicate keys.',
  },
  'empty-text-accepted': {
    severity: 'warning',
    title: 'Empty arguments pass for {}',
    meaning:
      'The skill has a required field, so empty arguments mean that the model was cut off. Validation will stop the call, but will name a missing field and not the cause.',
    fix: 'Read empty text as {} only for a skill with no required field.',
  },
} satisfies Record<string, CodeInfo>

export type Code = keyof typeof codes
export type Context = SuiteContext<Code>
