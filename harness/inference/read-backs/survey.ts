import type { JsonObject } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { roleOf } from '../effects.ts'
import { candidateAims } from './candidates.ts'
import { type Declaration, declaredAim, declaredWriter } from './declared.ts'
import type { Aim, Ground, Survey, Writer } from './types.ts'
import { viewsOf } from './views.ts'
import { learnToMark, writeOne } from './writes.ts'

/** The readers to try on one writer. */
export interface Readers {
  declarations: Declaration[]
  /** Each related reader, with arguments that it is known to take. */
  near: Map<Skill, JsonObject | undefined>
}

/** Writes markers through one skill and looks for them. Gives nothing if the skill does not succeed. */
export async function surveyWriter(
  ground: Ground,
  skill: Skill,
  base: Writer['base'],
  { declarations, near }: Readers,
): Promise<Survey | undefined> {
  const args = declarations.find(({ writeArgs }) => writeArgs)?.writeArgs
  const writer = args ? declaredWriter(ground, skill, args) : await learnToMark(ground, skill, base)
  const first = writer && (await writeOne(ground, writer))
  if (!first) return undefined

  const guesses = (reader: Skill): Aim[] => candidateAims(ground, reader, near.get(reader), first)
  const withRole = (role: ReturnType<typeof roleOf>): Aim[] =>
    [...near.keys()].filter((reader) => roleOf(reader) === role).flatMap(guesses)
  const tried = [
    ...declarations.flatMap(({ reader, readArgs }) =>
      readArgs ? declaredAim(reader, readArgs) : guesses(reader),
    ),
    ...withRole('reads'),
  ]
  let views = await viewsOf(ground, writer, first, tried)
  if (views.length === 0) {
    // A skill whose name says neither "read" nor "write" may change the record, so it is a last resort.
    const unsure = withRole('unknown')
    views = await viewsOf(ground, writer, first, unsure)
    tried.push(...unsure)
  }
  return { ...writer, views, first, tried, declared: declarations.map(({ reader }) => reader) }
}
