import { playCase, unmetExpectation } from '../cases/index.ts'
import type { Exchange, Outcome } from '../core/call.ts'
import type { EarlierCall } from '../core/finding.ts'
import { isObject, type JsonObject, type Path } from '../core/json.ts'
import type { Knowledge, PlayedStep, NegativeCase, RefusalForm } from '../core/knowledge.ts'
import type { Case } from '../core/settings/cases.ts'
import type { Skill } from '../core/skill.ts'

import { type Classifier, succeeded } from '../oracle/classifier.ts'
import { learnFromCase } from './explore/case-lessons.ts'
import { Explorer } from './explore/explorer.ts'
import { Producer, type ExploreContext } from './explore/producer.ts'
import type { Script } from './explore/script.ts'
import { RefusalLearner } from './refusals.ts'

/** What the sessions of a run share. */
interface SharedByRun {
  explored: boolean
  /** By the folder of the release that was explored. */
  scripts: Map<string, Promise<Script | undefined>>
  learnt: Map<string, Promise<unknown>>
  callLog: { classifier: Classifier; sent: { includes(text: string): boolean }; failures(): Exchange[] }
}

interface KnowledgeParts extends ExploreContext {
  run: SharedByRun
  cases: readonly Case[]
  root(): string
}

/** What is known about one instance of the library. The first that is asked explores it for the whole run. */
export class LibraryKnowledge implements Knowledge {
  readonly #parts: KnowledgeParts
  readonly #producer: Producer
  readonly #explorer: Explorer
  readonly #refusals: RefusalLearner
  #played: Promise<PlayedStep[][]> | undefined
  #explored: Promise<void> | undefined
  #script: Script | undefined

  constructor(parts: KnowledgeParts) {
    this.#parts = parts
    this.#producer = new Producer(parts)
    this.#refusals = new RefusalLearner(parts, parts.run.callLog.classifier, this.#producer.setbacks)
    this.#explorer = new Explorer(parts, this.#producer)
  }

  playedCases = (): Promise<PlayedStep[][]> => (this.#played ??= this.#playCases())

  successes = async (skill: Skill): Promise<JsonObject[]> => {
    await this.#explore()
    return this.#explorer.successes(skill)
  }

  fresh = async (skill: Skill, supplied: readonly Path[] = []): Promise<JsonObject | undefined> => {
    await this.#explore()
    return this.#producer.fresh(skill, supplied)
  }

  learnRefusals = async (skill: Skill, negatives: readonly NegativeCase[]): Promise<Outcome[]> => {
    const valid = negatives.some(({ outcome }) => outcome.kind === 'ok')
      ? await this.#producer.fresh(skill, [])
      : undefined
    return this.#refusals.learn(skill, negatives, valid ? [valid] : [])
  }

  links: Knowledge['links'] = ({ name }) =>
    (this.#producer.setUps.get(name)?.links ?? []).map(({ path, known }) => ({
      path,
      from: known.skill.name,
      key: known.key,
      source: known.ours ? { side: known.from, path: known.path } : undefined,
    }))

  refusalForms = (): RefusalForm[] => this.#parts.run.callLog.classifier.forms.learnt

  once = <Value>(key: string, learn: () => Promise<Value>): Promise<Value> => {
    const { run, root } = this.#parts
    const id = `${root()} ${key}`
    // The instance that was learning it may be stopped.
    const learning = (run.learnt.get(id) as Promise<Value> | undefined)?.catch(learn) ?? learn()
    run.learnt.set(id, learning)
    return learning
  }

  setbacks = (skill: Skill): Exchange[] => {
    this.#script?.judged.add(skill.name)
    return this.#producer.setbacks.of(skill)
  }

  prerequisites = (args: unknown, skill?: string): EarlierCall[] => this.#producer.prerequisites(args, skill)
  samplesIn = (args: unknown): string[] => this.#producer.samples.in(args)
  recreate = (before: readonly EarlierCall[], args: unknown): Promise<unknown> =>
    this.#producer.provenance.recreate(this.#parts.library, before, args)
  failures = (): Exchange[] => this.#parts.run.callLog.failures()
  wasSent = (text: string): boolean => this.#parts.run.callLog.sent.includes(text)

  #explore(): Promise<void> {
    this.#parts.run.explored = true
    return (this.#explored ??= this.playedCases().then(() => this.#exploreOrReplay()))
  }

  async #exploreOrReplay(): Promise<void> {
    const { run, root } = this.#parts
    const earlier = run.scripts.get(root())
    if (earlier) return void (await this.#explorer.explore((this.#script = await earlier)))
    const exploring = this.#explorer.explore()
    run.scripts.set(
      root(),
      exploring.catch(() => undefined),
    )
    this.#script = await exploring
  }

  async #playCases(): Promise<PlayedStep[][]> {
    const { library, cases } = this.#parts
    const { classifier } = this.#parts.run.callLog
    const all: PlayedStep[][] = []
    const generations: number[] = []
    for (const written of cases) {
      const steps = [...written.steps]
      const played = await playCase(written, async (call) => {
        const expected = steps.shift()?.expect?.outcome ?? 'ok'
        const outcome = await library.call(call)
        if (expected === 'ok' || outcome.kind !== 'ok') return outcome
        // Cases come before any generated call, unless only the library's forms of refusal can judge a step.
        await this.#refusals.calibrate()
        return classifier.classify(outcome, library.skill(call.skill))
      })
      all.push(played)
      generations.push(this.#parts.generation())
    }
    await this.#refusals.calibrate()
    for (const played of all) {
      for (const step of played) {
        step.outcome = classifier.classify(step.outcome, library.skill(step.call.skill))
        if (step.step.expect && step.outcome.kind === 'refused')
          step.unmet ??= unmetExpectation(step.step.expect, step.outcome)
      }
      const passed = played.flatMap(({ call: { skill: name, args }, outcome }) => {
        const skill = library.skill(name)
        return skill && outcome.kind === 'ok' && succeeded(outcome) && isObject(args)
          ? { skill, args, result: outcome.value }
          : []
      })
      learnFromCase(this.#producer, passed, generations[all.indexOf(played)] ?? 0)
      for (const { skill, args } of passed) this.#explorer.noteSuccess(skill, args)
    }
    return all
  }
}
