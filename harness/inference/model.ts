// All that is inferred about a library, as plain data in which each fact says how it is known.
import { placeOf } from '../core/json.ts'
import type { RefusalForm } from '../core/knowledge.ts'
import { mayWrite, type Skill } from '../core/skill.ts'
import type { SuiteContext } from '../core/suite.ts'
import { succeeded } from '../oracle/classifier.ts'
import { Variation } from '../oracle/comparer/variation.ts'
import { dataOf } from '../oracle/data.ts'
import { claimedEffect, type Fact, type FactSource } from './effects.ts'
import { watchDataFiles } from './files.ts'
import { nounsOf } from './names.ts'
import { findPairs, idsIn, observeEffect, type Pairs, type Survey } from './read-backs/index.ts'

type Sourced<Body> = Body & { source: FactSource }

export interface SkillModel {
  name: string
  effect?: Fact<string>
  /** Why nothing was observed, if nothing was. */
  notObserved?: string
  /** Which answer feeds which field. */
  links: Sourced<{ field: string; from: string; key: string }>[]
  /** The reads that show what it writes. */
  shownBy: Fact<string>[]
  files: Fact<string>[]
  requests: Fact<string>[]
  /** The places in its answer that differ between two equal calls. */
  varies: Fact<string>[]
}

export interface Resource {
  name: Fact<string>
  id?: Fact<string>
  createdBy: Fact<string>
  readBy: Fact<string>[]
  changedBy: Fact<string>[]
}

export interface LibraryModel {
  skills: SkillModel[]
  resources: Resource[]
  refusals: Sourced<RefusalForm>[]
}

const observed = (value: string): Fact<string> => ({ value, source: 'observed' })

function readersOf(writer: Survey | undefined): Fact<string>[] {
  return (writer?.views ?? []).map(({ skill }) => ({
    value: skill.name,
    source: writer?.declared.includes(skill) ? 'configured' : 'observed',
  }))
}

async function effectOf(pairs: Pairs, skill: Skill, leavesTrace: boolean): Promise<Fact<string> | undefined> {
  const claimed = claimedEffect(skill)
  if (claimed?.source === 'configured' || claimed?.source === 'declared') return claimed
  const writer = pairs.writers.find((each) => each.skill === skill)
  const target = pairs.targets.get(skill)
  const onRecord = writer && target && (await observeEffect(pairs, writer, target))
  if (onRecord) return observed(onRecord)
  if (writer?.views.length && !target) return observed('creates')
  const shows = pairs.writers.some(({ views }) => views.some((view) => view.skill === skill))
  if (shows && !leavesTrace) return observed('reads')
  return leavesTrace && (claimed?.value ?? 'reads') === 'reads' ? observed('writes') : claimed
}

async function modelOf(context: SuiteContext, pairs: Pairs, skill: Skill): Promise<SkillModel> {
  const { library, knowledge, instruments, launcher } = context
  const model: SkillModel = {
    name: skill.name,
    effect: claimedEffect(skill),
    links: [],
    shownBy: [],
    files: [],
    requests: [],
    varies: [],
  }
  const access = library.access(skill)
  if (access.level !== 'generated') return { ...model, notObserved: access.reason }
  const args = await knowledge.fresh(skill)
  if (!args) return { ...model, notObserved: 'no call to it succeeded; give it a case' }

  const call = { skill: skill.name, args }
  const {
    result: { result: answer, files },
    requests,
  } = await instruments.upstreams.record(() => watchDataFiles(context, () => library.call(call)))
  const effect = await effectOf(pairs, skill, files.length > 0)
  const variation = new Variation()
  if (succeeded(answer) && (!mayWrite(skill) || effect?.value === 'reads'))
    variation.learn(dataOf(await library.call(call)), dataOf(await library.call(call)), args)
  return {
    ...model,
    effect,
    links: knowledge
      .links(skill)
      .map(({ path, from, key }) => ({ field: placeOf(path), from, key, source: 'observed' })),
    shownBy: readersOf(pairs.pairs.get(skill.name)),
    files: files.map(({ path }) => observed(path.replace(launcher.scratch, '{scratch}'))),
    requests: [...new Set(requests.map(({ method, url }) => `${method} ${new URL(url).host}`))].map(observed),
    varies: variation.places.map((place) => observed(place || 'the whole answer')),
  }
}

function resourceOf({ targets }: Pairs, writer: Survey): Resource {
  const [id] = idsIn(writer.first)
  return {
    name: { value: nounsOf(writer.skill).join(' ') || writer.skill.name, source: 'name' },
    id: id && observed(id.key),
    createdBy: observed(writer.skill.name),
    readBy: readersOf(writer),
    changedBy: [...targets].filter(([, { pair }]) => pair === writer).map(([{ name }]) => observed(name)),
  }
}

/** Calls the skills that may be called, as the suites do, and gathers what they would go by. */
export async function learnModel(context: SuiteContext): Promise<LibraryModel> {
  const pairs = await findPairs(context)
  const skills: SkillModel[] = []
  for (const skill of context.library.skills) skills.push(await modelOf(context, pairs, skill))
  const producers = [...pairs.pairs.values()].filter(({ skill }) => !pairs.targets.has(skill))
  return {
    skills,
    resources: producers.map((writer) => resourceOf(pairs, writer)),
    refusals: context.knowledge.refusalForms().map((form) => ({ ...form, source: 'observed' })),
  }
}
