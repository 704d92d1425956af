import { mayWrite, type Skill } from '../../core/skill.ts'
import type { SuiteContext } from '../../core/suite.ts'
import { roleOf } from '../effects.ts'
import { watchDataFiles } from '../files.ts'
import { readDeclarations } from './declared.ts'
import { soughtText } from './fields.ts'
import { Markers } from './markers.ts'
import { relatedAmong } from './related.ts'
import { surveyWriter, type Readers } from './survey.ts'
import { findTarget, type Target, targetedBase } from './targets.ts'
import type { ReadBackContext, Survey } from './types.ts'
import { learntBase } from './writes.ts'

export { isKey, soughtText } from './fields.ts'
export { markersIn } from './markers.ts'
export { relatedAmong } from './related.ts'
export { actOn, observeEffect, type Target } from './targets.ts'
export { viewsOf } from './views.ts'
export { callFor, historyOf, idsIn, readAll, shows } from './templates.ts'
export type { CallTemplate, Draft, Survey, View, Write } from './types.ts'
export { amended, draft, marked, producerOf, send, writeOne } from './writes.ts'

const readersPerWriter = 12
const producersPerSkill = 4

export interface Pairs extends ReadBackContext {
  /** The callable skills as they were at the start. A restart makes new objects of them. */
  callable: readonly Skill[]
  /** Every writing skill that succeeded. */
  writers: Survey[]
  /** Those whose markers some read shows, by the writer's name. */
  pairs: Map<string, Survey>
  /** For a skill that acts on the records of a pair: which pair, and how. */
  targets: Map<Skill, Target>
}

type Context = Pick<
  SuiteContext,
  'library' | 'knowledge' | 'inputs' | 'seed' | 'settings' | 'launcher' | 'effects'
>

/** The names of those of the skills that change a data file when they succeed. */
async function seenToWrite(suite: Context, skills: readonly Skill[]): Promise<Set<string>> {
  const writing = new Set<string>()
  for (const skill of skills) {
    const args = await suite.knowledge.fresh(skill)
    const seen = args && (await watchDataFiles(suite, () => suite.library.call({ skill: skill.name, args })))
    if (seen?.files.length) writing.add(skill.name)
  }
  return writing
}

/** Writes markers through each writing skill and learns which reads show them, for as long as it `hasTime`. */
export async function findPairs(
  suite: Context,
  hasTime: (skill: string) => boolean = () => true,
): Promise<Pairs> {
  const { library, knowledge, inputs } = suite
  const { callable } = library
  const declarations = readDeclarations(suite)
  // `search_and_replace` is no search.
  const edits = (skill: Skill): boolean => mayWrite(skill) && soughtText(inputs(skill).fields) !== undefined
  const writers = callable.filter(
    (skill) => declarations.has(skill) || edits(skill) || (mayWrite(skill) && roleOf(skill) !== 'reads'),
  )
  const readers = writers.length > 0 ? callable.filter((one) => roleOf(one) !== 'writes' && !edits(one)) : []
  const listings = readers.filter((skill) => roleOf(skill) === 'reads' && inputs(skill).isValid({}))
  const existing = await library.callEach(listings.map(({ name }) => ({ skill: name, args: {} })))
  const context: ReadBackContext = {
    library,
    knowledge,
    inputs,
    markers: new Markers(suite.seed, existing),
  }
  const unsure = readers.filter((skill) => roleOf(skill) === 'unknown')
  const changeFiles = await knowledge.once('unsure readers', () => seenToWrite(suite, unsure))
  const readersNear = relatedAmong(
    readers.filter((skill) => !changeFiles.has(skill.name)),
    callable,
    inputs,
  )
  const surveys = new Map<Skill, Survey>()
  const pairs = new Map<string, Survey>()

  const keep = (found: Survey): void => {
    surveys.set(found.skill, found)
    if (found.views.length > 0) pairs.set(found.skill.name, found)
  }
  async function survey(skill: Skill, target?: Target): ReturnType<typeof surveyWriter> {
    const near: Readers['near'] = new Map()
    for (const reader of readersNear(skill, readersPerWriter))
      near.set(reader, (await knowledge.successes(reader))[0])
    const base = target ? targetedBase(context, skill, target) : learntBase(context, skill)
    const key = `views of ${skill.name} ${target?.pair.skill.name}`
    return surveyWriter(context, key, { skill, base }, { declarations: declarations.get(skill) ?? [], near })
  }

  // An editing skill needs text that is known to be there, so it waits for the skills that write text.
  const begun = []
  for (const skill of writers)
    if (declarations.has(skill) || (!edits(skill) && hasTime(skill.name))) begun.push(await survey(skill))
  for (const finish of begun) if (finish) keep(await finish())

  const producersNear = relatedAmong(
    [...pairs.values()].map(({ skill }) => skill),
    callable,
    inputs,
  )
  const targets = new Map<Skill, Target>()
  for (const skill of writers.filter((writer) => !declarations.has(writer))) {
    if (!hasTime(skill.name)) continue
    const near = producersNear(skill, producersPerSkill).flatMap(({ name }) => pairs.get(name) ?? [])
    const target = await findTarget(context, skill, pairs, near)
    if (target) targets.set(skill, target)
    if (target ? pairs.has(skill.name) : !edits(skill)) continue
    const earlier = surveys.get(skill)
    // It has had a record of this kind already, and no read showed its text.
    if (earlier && target && knowledge.links(skill).some(({ from }) => from === target.pair.skill.name))
      earlier.base = targetedBase(context, skill, target)
    else await (await survey(skill, target))?.().then(keep)
  }
  return { ...context, callable, writers: [...surveys.values()], pairs, targets }
}
