import { parse } from 'yaml'
import type { Field } from '../../core/inputs.ts'
import { mapStrings } from '../../core/json.ts'
import { escapeRegExp } from '../../evidence/text.ts'
import { choicesOf, takesText } from '../fields.ts'
import type { Mutator } from '../mutator.ts'
import { choicesIn } from './harvest.ts'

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

/** The fenced blocks of a description, which show a language of the library's own. */
export function blocksIn(text: string): string[] {
  const blocks = [...text.slice(0, maxLength).matchAll(/^([ \t]*)```.*\n([^]*?)\n\s*```/gm)]
  return blocks
    .slice(0, maxExamples)
    .map(([, indent, block]) => block!.replaceAll(RegExp(`^${indent}`, 'gm'), ''))
}

/** The field's own description, or its part of the skill's docstring. */
export function descriptionOf({ skill: { description } }: Mutator, { name, schema }: Field): string {
  if (typeof schema.description === 'string') return schema.description
  const entry = new RegExp(
    `^([ \\t]*)(?:[*-] |:param )?${escapeRegExp(name)}.{0,40}?[:：](.*(?:\\n\\1[ \\t]+.*)*)`,
    'm',
  )
  return entry.exec(description)?.[2] ?? ''
}

/** The schema's choices, or for free text the words that its description lists. */
export function offeredFor(mutator: Mutator, field: Field): unknown[] {
  if (!takesText(field)) return choicesOf(field)
  // Most fields of a skill with several operations are meant for the others.
  const listed =
    field.role === 'text' && !mutator.operation.selector ? choicesIn(descriptionOf(mutator, field)) : []
  return listed.filter((word) => !/\p{Lo}{7}|^e\.g$/u.test(word)).slice(0, 12)
}
