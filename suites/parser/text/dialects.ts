/** How a call is written for one parser. */
export interface Dialect {
  /** Marks around the call, such as tags. */
  open: string
  close: string
  /** The call itself, with `{name}` and one of the slots below. */
  envelope: string
}

const asString = '{arguments as a string}'
/** Where the arguments go: as JSON, as JSON inside a string, as XML-like parameters or as Python's keywords. */
const slot = /\{(?:arguments|arguments as a string|parameters|keywords)\}/

export const parametersEnvelope = '<function={name}>{parameters}</function>'
export const pythonCall: Dialect = { open: '', close: '', envelope: '[{name}({keywords})]' }

export const bare: Dialect = { open: '', close: '', envelope: '{arguments}' }

const envelopes = [
  '{"name":"{name}","arguments":{arguments}}',
  `{"name":"{name}","arguments":${asString}}`,
  '{"name":"{name}","parameters":{arguments}}',
  '{"name":"{name}","args":{arguments}}',
  '{"type":"tool_use","id":"toolu_1","name":"{name}","input":{arguments}}',
  `{"id":"call_1","type":"function","function":{"name":"{name}","arguments":${asString}}}`,
  `{"tool_calls":[{"id":"call_1","type":"function","function":{"name":"{name}","arguments":${asString}}}]}`,
  `{"function_call":{"name":"{name}","arguments":${asString}}}`,
  '{"tool":"{name}","arguments":{arguments}}',
  '{"tool":"{name}","args":{arguments}}',
  '{"tool":"{name}","parameters":{arguments}}',
  '{"tool":"{name}","input":{arguments}}',
  '{"tool":"{name}","tool_input":{arguments}}',
  '{"tool_name":"{name}","parameters":{arguments}}',
  '{"skill":"{name}","args":{arguments}}',
  '{"action":"{name}","action_input":{arguments}}',
]

const frames = [
  ['', ''],
  ['<tool_call>\n', '\n</tool_call>'],
  ['<tool_call>', '</tool_call>'],
  ['```json\n', '\n```'],
  ['```tool_call\n', '\n```'],
  ['<function_call>', '</function_call>'],
  ['<tool_use>', '</tool_use>'],
  ['<tool>', '</tool>'],
  ['[', ']'],
  ['[TOOL_CALLS][', ']'],
  ['<|python_tag|>', ''],
] as const

const inText = [
  '<function={name}>{arguments}</function>',
  'Action: {name}\nAction Input: {arguments}',
  'Thought: I need a tool.\nAction: {name}\nAction Input: {arguments}',
  '[TOOL_CALLS]{name}[ARGS]{arguments}',
  '{name}({arguments})',
]

function framed(envelope: string): Dialect[] {
  return frames.map(([open, close]) => ({ open, close, envelope }))
}

/** The commonest first. */
export const callDialects = [
  ...envelopes.flatMap(framed),
  ...inText.map(fromTemplate),
  ...framed(parametersEnvelope).slice(0, 3),
  pythonCall,
]
export const valueDialects = framed(bare.envelope).filter(({ close }) => close !== ']')

export function fromTemplate(envelope: string): Dialect {
  return { ...bare, envelope }
}

export function namesTheSkill({ envelope }: Dialect): boolean {
  return envelope.includes('{name}')
}

export function takesArgumentsAsString({ envelope }: Dialect): boolean {
  return envelope.includes(asString)
}

export function withObjectArguments(dialect: Dialect): Dialect {
  return { ...dialect, envelope: dialect.envelope.replace(asString, '{arguments}') }
}

export function notationOf({ envelope }: Dialect): 'json' | 'parameters' | 'keywords' {
  if (envelope === parametersEnvelope) return 'parameters'
  return envelope === pythonCall.envelope ? 'keywords' : 'json'
}

/** Whether the call is one JSON value, and not words around one. */
export function isJson({ envelope }: Dialect): boolean {
  return envelope === bare.envelope || envelope.startsWith('{"')
}

/** The tags and keywords by which a parser finds a call. */
export function marksOf(dialect: Dialect): string[] {
  const words = isJson(dialect) ? [] : dialect.envelope.split(/\{[\w ]+\}|\n/)
  return [dialect.open, dialect.close, ...words]
    .map((mark) => mark.trim())
    .filter((mark) => /^[^`]*\w/.test(mark))
}

/** The call without its frame. When the arguments are cut off, so is what would follow them. */
export function writeCall(dialect: Dialect, name: string, args: string, isCut = false): string {
  if (dialect.envelope === bare.envelope) return args
  const inString = takesArgumentsAsString(dialect)
  const [head = '', tail = ''] = dialect.envelope.split(slot)
  const named = (part: string): string => part.split('{name}').join(name)
  return named(head) + (inString ? JSON.stringify(args) : args) + (isCut && !inString ? '' : named(tail))
}

export function describeDialect({ open, envelope, close }: Dialect): string {
  return (open + envelope + close).replaceAll('\n', ' ')
}
