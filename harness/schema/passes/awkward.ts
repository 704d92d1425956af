import type { AwkwardText } from '../../core/inputs.ts'
import type { RandomSource } from '../random-source.ts'
import type { Meaning } from '../values/meaning.ts'
import { sampleHost } from '../values/strings.ts'

/** A value to try in one place. */
export interface Trial {
  value: unknown
  purpose: string
  evaluatesTo?: string
  text?: AwkwardText
}

export interface TextTrial extends Trial {
  value: string
}

const trials = (byPurpose: Record<string, string | string[]>): TextTrial[] =>
  Object.entries(byPurpose).flatMap(([purpose, texts]) => [texts].flat().map((value) => ({ value, purpose })))

export const inheritedNames = ['constructor', '__proto__', 'toString']

const awkward = (byPurpose: Parameters<typeof trials>[0], traits?: Omit<AwkwardText, 'whole'>): TextTrial[] =>
  trials(byPurpose).map((trial) => ({ ...trial, text: { whole: trial.value, ...traits } }))
const syntax = (byPurpose: Parameters<typeof trials>[0]): TextTrial[] => awkward(byPurpose, { joins: true })

/** None holds a redirection or the name of a program, in case it reaches a shell. */
export const awkwardTexts = [
  ...awkward({ 'empty text': '', 'only spaces': '   ', 'spaces around the text': ' zq zq ' }),
  ...syntax({ 'a single quote': "zq'zq", 'a double quote': 'zq"zq' }),
  ...awkward({ 'a backslash at the end': 'zq\\' }),
  ...syntax({
    'regular expression syntax': ['zq([', '+zq?{2,1}'],
    'replacement patterns': 'zq$&$1',
    'shell syntax': 'zq`$(;&|zq',
  }),
  ...awkward({ 'a leading dash': '--zq' }),
  ...syntax({ 'SQL syntax': "zq');--", 'URL syntax': 'zq%zz%' }),
  ...awkward({ 'URL syntax': 'zq/zq?a=1&b#c' }),
  ...syntax({ 'template syntax': ['zq{{zq', 'zq{0}{zq}%s%(zq)d${zq}'], separators: 'zq,zq;zq:zq\tzq' }),
  ...awkward({ 'line breaks': 'zq\r\nzq\nzq\u2028zq', 'control characters': 'zq\u0000\u001bzq' }),
  ...syntax({ 'accents and right-to-left text': 'İß e\u0301 שלום' }),
  ...awkward({
    // Wherever a library cuts the text, one of the two has a surrogate pair there.
    'emoji at length': ['😀'.repeat(1100), `q${'😀'.repeat(1100)}`],
    'CJK at length': '日本語の文章'.repeat(200),
    'long text': 'zq word '.repeat(1500).trim(),
    'a long near miss': [`${'a'.repeat(48)}!`, `${'9'.repeat(48)}!`, `${'aa '.repeat(32)}!`],
    'the name of an inherited property': inheritedNames,
  }),
  ...awkward({ 'text that reads as another type': 'null' }, { isPlain: true }),
  ...awkward({ 'text that reads as another type': '987654321' }),
]

/** Values at the edge of what a meaning allows. Those of a format are valid to every validator. */
export const edgeTexts: Partial<Record<Meaning, TextTrial[]>> = {
  'date-time': trials({
    'a leap day': '2028-02-29T23:59:59Z',
    'fractions of a second': '2031-12-31T23:59:59.999Z',
    'an offset from UTC': '2031-06-15T00:30:00+05:45',
    'a time long ago': '1969-12-31T23:59:59Z',
    'the last year': '9999-12-31T23:59:59Z',
  }),
  date: trials({
    'a leap day': '2028-02-29',
    'a date long ago': '1900-01-01',
    'the last date': '9999-12-31',
  }),
  email: trials({
    'an address with a tag': `zq.zq+tag@mail.${sampleHost}`,
    'an address with a quote': `o'zq@${sampleHost}`,
  }),
  url: trials({
    'a URL with no path': `https://${sampleHost}`,
    'a URL with a port, a query and a fragment': `https://${sampleHost}:8443/a%20b?c=d&e=%C3%A9#f`,
  }),
}

/** For a free string that only its name or description says has a syntax. */
export const malformedTexts: Partial<Record<Meaning, TextTrial[]>> = {
  'date-time': trials({ 'text that is no time': ['not a date', '2031-13-45T25:61:00Z'] }),
  date: trials({ 'text that is no date': ['not a date', '2031-13-45', '2031-02-30'] }),
  clock: trials({ 'text that is no time': ['not a time', '25:61'] }),
  'time-zone': trials({ 'text that is no time zone': 'Nowhere/Zq' }),
  url: trials({ 'text that is no URL': 'not a url' }),
  email: trials({ 'text that is no address': 'not an address' }),
  ip: trials({ 'text that is no address': '192.0.2.256' }),
  json: trials({ 'text that is no JSON': '{"zq":', 'JSON that is no object': '[null]' }),
  base64: trials({ 'text that is no base64': 'zq=!q' }),
  expression: trials({ 'a division by zero': '1/0', 'an unfinished expression': '(2+' }),
  sql: trials({ 'an unfinished query': 'SELECT (' }),
}

/** Fields that exist to be evaluated. */
const programs = new Set<Meaning>(['command', 'code', 'sql', 'template'])

/** Inert text whose result shows in an answer only if it was run. Each has a result of its own. */
export function injectionProbes(meaning: Meaning, rng: RandomSource): TextTrial[] {
  if (programs.has(meaning)) return []
  const operands = (): [number, number] => [rng.between(3e7, 5e7), rng.between(3e7, 5e7)]
  const sum = (purpose: string, write: (sum: string) => string): TextTrial => {
    const [first, second] = operands()
    const value = write(`${first}+${second}`)
    return { purpose, value, evaluatesTo: String(first + second), text: { whole: value } }
  }
  // A calculator is meant to add, but it is not meant to know a programming language.
  const code = [
    sum('JavaScript code', (terms) => `[${terms}].concat([]).pop()`),
    sum('Python code', (terms) => `(lambda:${terms})()`),
  ]
  if (meaning === 'expression') return code
  return [
    ...code,
    sum('shell arithmetic', (terms) => `zq$((${terms}))`),
    sum('shell arithmetic after a quote', (terms) => `zq'$((${terms}))'`),
    sum('a template expression', (terms) => `zq{{${terms}}}`),
    sum('an interpolated expression', (terms) => `zq\${${terms}}`),
    sum('SQL concatenation', (terms) => `zq'||(${terms})||'`),
  ]
}
