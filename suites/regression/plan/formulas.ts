// Short texts that the library takes apart, such as `sqrt(2)`, `2d6+3`, `90m` or `10.0.0.0/24`.
import type { Constant } from '../../../harness/core/coverage.ts'
import { distinct } from '../../../harness/evidence/groups.ts'

const longest = 60
const mostNumbers = 5
/** It may be an exponent. */
const largest = 1000
const operators = ['+', '-', '*', '/', '%', '**']

const swapped = (text: string, { 0: part, index }: RegExpExecArray, other: unknown): string =>
  text.slice(0, index) + other + text.slice(index + part.length)

/** With one number, operator or count of arguments changed. `constants` are those of the code that read the text. */
export function variantsOfFormula(text: string, constants: readonly Constant[]): string[] {
  if (text.length > longest) return []
  // Digits after a word are a part of its name, as in `log10`.
  const numbers = [...text.matchAll(/(?<![a-z]{2}\d*|\d)\d+/gi)]
  if (numbers.length === 0 || numbers.length > mostNumbers) return []
  const named = constants.filter((one) => typeof one === 'number' && one > 1 && one <= largest).slice(0, 2)
  const others = (number: number): unknown[] => [0, 1, -1, ...named, number + 1, '-0.5', 17]
  const byPlace = numbers.toReversed().map((at) => others(Number(at[0])).map((one) => swapped(text, at, one)))
  const operator = /(?<=[\d)] ?)(?:\*\*|[-+*/%])(?= ?[\d(])/.exec(text)
  return distinct([
    text.replace(/(?<=\w\([^()]+)\)/, ', 3)'),
    ...byPlace[0]!.flatMap((_, turn) => byPlace.map((own) => own[turn]!)),
    ...(operator ? operators.map((other) => swapped(text, operator, other)) : []),
  ]).filter((other) => other !== text)
}
