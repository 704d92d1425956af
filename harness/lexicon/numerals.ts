const small =
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/)
const tens = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ')

const values = new Map<string, number>([
  ...small.map((word, at) => [word, at] as const),
  ...tens.map((word, at) => [word, 20 + 10 * at] as const),
  ...[...'零一二三四五六七八九'].map((letter, at) => [letter, at] as const),
  ['single', 1],
  ['两', 2],
])
const multipliers = new Map(
  Object.entries({ hundred: 100, thousand: 1000, million: 1e6, 十: 10, 百: 100, 千: 1000, 万: 1e4 }),
)

const word = `(?:${[...values.keys(), ...multipliers.keys()].map((each) => (each.length > 1 ? `\\b${each}\\b` : each)).join('|')})`
// "One of" and "one or more fields" give no bound.
const numeral = new RegExp(
  `${word}(?:(?:[ -]|(?<=hundred) and )?${word})*(?! of| or more (?:field|arg|param))`,
  'g',
)

function valueOf(parts: readonly string[]): number {
  let [total, group, digit] = [0, 0, 0]
  for (const part of parts) {
    const multiplier = multipliers.get(part)
    if (multiplier === undefined) digit += values.get(part) ?? 0
    // 千 multiplies one digit, where 万 and "thousand" multiply all that stands before them.
    else if (multiplier < 1000 || part === '千') [group, digit] = [group + (digit || 1) * multiplier, 0]
    else [total, group, digit] = [total + (group + digit || 1) * multiplier, 0, 0]
  }
  return total + group + digit
}

/** The numbers that the text gives in words, such as "twenty-five" and 一百二十. */
export function speltNumbers(text: string): number[] {
  return (text.toLowerCase().match(numeral) ?? []).map((found) =>
    valueOf(found.match(new RegExp(word, 'g')) ?? []),
  )
}
