import { mapStrings, type JsonObject } from '../core/json.ts'
import { mayWrite, type Skill } from '../core/skill.ts'
import type { SuiteContext } from '../core/suite.ts'
import { candidateAims } from './candidates.ts'
import { declaredAim, declaredWriter, skillsOf } from './declared.ts'
import { isSoughtText } from './fields.ts'
import { Markers } from './markers.ts'
import { relatedAmong, roleOf } from './related.ts'
import { type Target, targetedBase, targetOf } from './targets.ts'
import type { Aim, Ground, Pair, Write, Writer } from './types.ts'
import { viewsOf } from './views.ts'
import { learntBase, learnToMark, writeOne } from './writes.ts'

export { aimAt, historyOf, readAll, shows } from './aims.ts'
export type { Aim, Draft, Ground, Pair, View, Write, Writer } from './types.ts'
export { draft, send, writeOne } from './writes.ts'

const readersPerWriter = 12

/** What is known about one writing skill. It has a pair if `views` is not empty. */
export interface Survey extends Pair {
  /** Its first marked write, and the reads that were tried on it. */
  first: Write
  tried: Aim[]
  /** The readers that the user says show it. */
  declared: Skill[]
}

export interface Pairs extends Ground {
  /** The callable skills as they were at the start. A restart makes new objects of them. */
  callable: readonly Skill[]
  /** Every writing skill that succeeded. */
  writers: Survey[]
  /** Those whose markers some read shows, by the writer's name. */
  pairs: Map<string, Survey>
  /** The pair on whose records the skill acts. */
  targetOf(skill: Skill): Promise<Target<Survey> | undefined>
}

type Context = Pick<SuiteContext, 'library' | 'knowledge' | 'inputs' | 'seed' | 'settings' | 'launcher'>

/** Writes markers through each writing skill and learns which reads show them. */
export async function findPairs(context: Context): Promise<Pairs> {
  const { library, knowledge, inputs } = context
  const known = new Map<Skill, JsonObject | undefined>()
  for (const skill of library.callable) known.set(skill, (await knowledge.successes(skill))[0])
  const readers = library.callable.filter((skill) => roleOf(skill) !== 'writes')
  const listings = library.callable.some(mayWrite)
    ? readers.filter((skill) => roleOf(skill) === 'reads' && inputs(skill).isValid({}))
    : []
  const existing = await library.callEach(listings.map(({ name }) => ({ skill: name, args: {} })))
  const ground: Ground = { library, knowledge, inputs, markers: new Markers(context.seed, existing) }
  const related = relatedAmong(readers, library.callable, inputs)
  const declarations = mapStrings(context.settings.state.pairs, context.launcher.expand).map((pair) => ({
    ...pair,
    skills: skillsOf(ground, pair),
  }))
  const targets = new Map<Skill, Target<Survey> | undefined>()
  const found: Pairs = {
    ...ground,
    callable: library.callable,
    writers: [],
    pairs: new Map(),
    targetOf: async (skill) => {
      if (targets.has(skill)) return targets.get(skill)
      const args = await knowledge.fresh(skill)
      targets.set(skill, args && targetOf(ground, skill, args, found.pairs))
      return targets.get(skill)
    },
  }

  async function firstWrite(
    skill: Skill,
    args?: JsonObject,
  ): Promise<{ writer: Writer; write: Write } | undefined> {
    if (args) {
      const writer = declaredWriter(ground, skill, args)
      const write = await writeOne(ground, writer)
      return write && { writer, write }
    }
    const target = edits(skill) ? await found.targetOf(skill) : undefined
    return learnToMark(
      ground,
      skill,
      target ? targetedBase(ground, skill, target) : learntBase(ground, skill),
    )
  }

  const edits = (skill: Skill): boolean =>
    inputs(skill).fields.some((field, _, all) => isSoughtText(field, all))
  const isDeclared = (skill: Skill): boolean => declarations.some(({ skills }) => skills[0] === skill)
  const writers = library.callable.filter(
    (skill) => isDeclared(skill) || (mayWrite(skill) && roleOf(skill) !== 'reads'),
  )
  // An editing skill needs text that is known to be there, so the skills that write it come first.
  for (const skill of writers.toSorted((a, b) => Number(edits(a)) - Number(edits(b)))) {
    const own = declarations.filter(({ skills }) => skills[0] === skill)
    const learnt = await firstWrite(skill, own.find(({ write }) => write.args)?.write.args)
    if (!learnt) continue
    const { writer, write } = learnt
    const guesses = (reader: Skill): Aim[] => candidateAims(ground, reader, known.get(reader), write)
    const declared = own.flatMap(({ read, skills }) =>
      read.args ? declaredAim(skills[1], read.args) : guesses(skills[1]),
    )
    const near = related(skill, readersPerWriter)
    const tried = [...declared, ...near.filter((reader) => roleOf(reader) === 'reads').flatMap(guesses)]
    let views = await viewsOf(ground, writer, write, tried)
    if (views.length === 0) {
      // A skill whose name says neither "read" nor "write" may change the record, so it is a last resort.
      const unsure = near.filter((reader) => roleOf(reader) === 'unknown').flatMap(guesses)
      views = await viewsOf(ground, writer, write, unsure)
      tried.push(...unsure)
    }
    const survey = { ...writer, views, first: write, tried, declared: own.map(({ skills }) => skills[1]) }
    found.writers.push(survey)
    if (views.length > 0) found.pairs.set(skill.name, survey)
  }
  return found
}
