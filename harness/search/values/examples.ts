import { parse } from 'yaml'
import { mapStrings } from '../../core/json.ts'

const maxExamples = 3
const maxLength = 4000

/** The outermost stretches of a text that lie in brackets or braces. */
function* bracketed(text: string): Generator<string> {
  let [depth, start] = [0, 0]
  for (const { 0: bracket, index } of text.matchAll(/[[\]{}]/g)) {
    if ('[{'.includes(bracket)) start = depth++ === 0 ? index : start
    else if (depth > 0 && --depth === 0) yield text.slice(start, index + 1)
  }
}

/** The objects that a description or a refusal shows. YAML reads JSON as people write it, with bare keys and any quotes. */
export function examplesIn(text: string): object[] {
  const examples: object[] = []
  for (const stretch of bracketed(text.slice(0, maxLength))) {
    if (examples.length >= maxExamples || !/\{[^]*:/.test(stretch)) continue
    try {
      const plain = stretch.replace(/\s\/\/ .*|,\s*(?:\.\.\.|…)/g, '').replace(/(\w)\??:(?=["'[{])/g, '$1: ')
      examples.push(
        mapStrings(parse(plain, { logLevel: 'error' }), (value) => (value === 'string' ? 'sample' : value)),
      )
    } catch {
      // Brackets in prose hold all kinds of things.
    }
  }
  return examples
}
