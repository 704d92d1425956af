import type { JsonObject } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { roleOf } from '../effects.ts'
import { candidateTemplates } from './bindings.ts'
import { type DeclaredPair, declaredTemplate, declaredWriter } from './declared.ts'
import type { CallTemplate, ReadBackContext, Survey, Writer } from './types.ts'
import { viewsOf } from './views.ts'
import { learnToMark, writeOne } from './writes.ts'

/** The readers to try on one writer. */
export interface Readers {
  declarations: DeclaredPair[]
  /** Each related reader, with arguments that it is known to take. */
  near: Map<Skill, JsonObject | undefined>
}

/** Writes markers through one skill and looks for them. Gives nothing if the skill does not succeed. */
export async function surveyWriter(
  context: ReadBackContext,
  skill: Skill,
  base: Writer['base'],
  { declarations, near }: Readers,
): Promise<Survey | undefined> {
  const args = declarations.find(({ writeArgs }) => writeArgs)?.writeArgs
  const writer = args ? declaredWriter(context, skill, args) : await learnToMark(context, skill, base)
  const first = writer && (await writeOne(context, writer))
  if (!first) return undefined

  const guesses = (reader: Skill): CallTemplate[] =>
    candidateTemplates(context, reader, near.get(reader), first)
  const withRole = (role: ReturnType<typeof roleOf>): CallTemplate[] =>
    [...near.keys()].filter((reader) => roleOf(reader) === role).flatMap(guesses)
  const tried = [
    ...declarations.flatMap(({ reader, readArgs }) =>
      readArgs ? declaredTemplate(reader, readArgs) : guesses(reader),
    ),
    ...withRole('reads'),
  ]
  let views = await viewsOf(context, writer, first, tried)
  if (views.length === 0) {
    // A skill whose name says neither "read" nor "write" may change the record, so it is a last resort.
    const unsure = withRole('unknown')
    views = await viewsOf(context, writer, first, unsure)
    tried.push(...unsure)
  }
  return { ...writer, views, first, tried, declared: declarations.map(({ reader }) => reader) }
}
