import { playCase } from '../cases/index.ts'
import type { Exchange } from '../core/call.ts'
import type { EarlierCall } from '../core/finding.ts'
import { isObject, type JsonObject, type Path } from '../core/json.ts'
import type { Knowledge, PlayedStep } from '../core/knowledge.ts'
import type { Case } from '../core/settings/cases.ts'
import type { Skill } from '../core/skill.ts'
import type { RunState } from '../engine/run-state.ts'
import { learnFromCase } from './explore/case-lessons.ts'
import { Explorer } from './explore/explorer.ts'
import { Maker, type Ground } from './explore/maker.ts'

interface Parts extends Omit<Ground, 'keepsDataInScratch'> {
  run: RunState
  cases: readonly Case[]
}

/** What is known about one instance of the library. Each part is learnt when it is first asked for. */
export class LibraryKnowledge implements Knowledge {
  readonly #parts: Parts
  readonly #maker: Maker
  readonly #explorer: Explorer
  #played: Promise<PlayedStep[][]> | undefined
  #explored: Promise<void> | undefined

  constructor(parts: Parts) {
    this.#parts = parts
    const { target, env } = parts.run.settings
    const keepsDataInScratch = JSON.stringify([target, env]).includes('{scratch}')
    const ground = { ...parts, keepsDataInScratch }
    this.#maker = new Maker(ground)
    this.#explorer = new Explorer(ground, this.#maker)
  }

  playedCases = (): Promise<PlayedStep[][]> => (this.#played ??= this.#playCases())

  successes = async (skill: Skill): Promise<JsonObject[]> => {
    await this.#explore()
    return this.#explorer.successes(skill)
  }

  fresh = async (skill: Skill, supplied: readonly Path[] = []): Promise<JsonObject | undefined> => {
    await this.#explore()
    return this.#maker.fresh(skill, supplied)
  }

  setbacks = (skill: Skill): Exchange[] => this.#maker.setbacks.of(skill)
  prerequisites = (args: unknown): EarlierCall[] => this.#maker.origins.of(args)
  samplesIn = (args: unknown): string[] => this.#maker.samples.in(args)
  recreate = (before: readonly EarlierCall[], args: unknown): Promise<unknown> =>
    this.#maker.origins.recreate(this.#parts.library, before, args)
  failures = (): Exchange[] => this.#parts.run.ledger.failures()
  wasSent = (text: string): boolean => this.#parts.run.ledger.sent.includes(text)

  #explore(): Promise<void> {
    this.#parts.run.explored = true
    return (this.#explored ??= this.playedCases().then(() => this.#explorer.explore()))
  }

  async #playCases(): Promise<PlayedStep[][]> {
    const { library, cases } = this.#parts
    const all: PlayedStep[][] = []
    for (const written of cases) {
      const played = await playCase(written, (call) => library.call(call))
      const passed = played.flatMap(({ call: { skill: name, args }, outcome }) => {
        const skill = library.skill(name)
        return skill && outcome.kind === 'ok' && isObject(args) ? { skill, args, result: outcome.value } : []
      })
      learnFromCase(this.#maker, passed, this.#parts.generation())
      for (const { skill, args } of passed) this.#explorer.noteSuccess(skill, args)
      all.push(played)
    }
    return all
  }
}
