import type { Coverage } from './coverage.ts'
import type { Effects } from './effects.ts'
import type { CodeInfo, Finding, FindingDraft } from './finding.ts'
import type { SkillInputs } from './inputs.ts'
import type { Instruments } from './instruments.ts'
import type { Knowledge } from './knowledge.ts'
import type { Launcher } from './launcher.ts'
import type { Library } from './library.ts'
import type { Model } from './model.ts'
import type { Platforms } from './platform.ts'
import type { Exhibit, Gap } from './report.ts'
import type { Case } from './settings/cases.ts'
import type { Settings } from './settings/index.ts'
import type { Skill } from './skill.ts'
import type { Traces } from './traces.ts'

export interface Secrets {
  /** The name of a secret that the text holds. */
  find(text: string): string | undefined
  mask(text: string): string
}

/** What a suite may look at to say whether it can run. */
export interface Situation {
  settings: Settings
  library: Pick<Library, 'info' | 'abilities' | 'skills' | 'callable'>
  /** The user's cases that `skip` leaves. */
  cases: readonly Case[]
  /** Whether the user asked for this suite by name, or with `--all`. */
  named: boolean
  /** Whether the library or an app has exported spans so far in the run. */
  spansArrived: boolean
  /** Whether a skill has made an HTTP request so far in the run, or tried to. */
  requestsSeen: boolean
}

/** All that a suite works with. The library and `{scratch}` are its own: no other suite has written to them. */
export interface SuiteContext<Code extends string = string> extends Situation {
  library: Library
  /** The skills to check, callable or not: all of them, or a shard's, or the one being replayed. */
  skills: readonly Skill[]
  /** Whether this instance of the library is the first to take the skill on. See `sharesSkills`. */
  claim(skill: Skill): boolean
  /** The suite's share of the time limit, or `Infinity`. A suite that runs well past it is stopped. */
  timeLeftMs(): number
  /** Derived from the run's seed and the suite's name. */
  seed: number
  inputs(skill: Skill): SkillInputs
  knowledge: Knowledge
  platforms: Platforms
  instruments: Pick<Instruments, 'attached' | 'mocks' | 'upstreams' | 'retainedMemory'>
  effects: Effects
  /** What is in force, or why nothing is. */
  containment: { description?: string; lack?: string }
  traces: Traces
  coverage: Coverage
  launcher: Launcher
  secrets: Secrets
  /** The configured model, if there is one. */
  model(): Promise<Model | undefined>
  /**
   * Ends the library and the platforms' apps and starts the library again, with the same `{scratch}` and
   * services, and reads its declarations anew. With `root`, paths and commands start there from now on.
   */
  restart(root?: string): Promise<void>
  /**
   * As `restart`, on a fresh state: all that was written is gone, and the services start anew. `{scratch}` keeps
   * its path. `env` is added to the library's environment until the next reset.
   */
  reset(options?: { root?: string; env?: Record<string, string> }): Promise<void>
  /** Gives one more chance to each skill that is withheld for its hangs or crashes. */
  forgive(): void

  /** What the suites before this one have found, so that one defect stays one finding. */
  earlierFindings: readonly Finding[]
  report(finding: FindingDraft<Code>): void
  /** Counts cases that were really checked. */
  count(cases: number, skill?: string): void
  notChecked(gap: Gap): void
  /** The suite ran, but cannot vouch for the library. If it was named, the run exits 2. */
  inconclusive(reason: string): void
  show(exhibit: Exhibit): void
  progress(text: string): void
  /** Tells the user something at once, such as that a program is being installed. */
  notice(text: string): void

  /** Aborted on Ctrl-C. */
  signal: AbortSignal
  /** Work that must finish on Ctrl-C before child processes are ended and the report is written. */
  onInterrupt(cleanUp: () => Promise<void>): void
}

export interface Suite<Code extends string = string> {
  name: string
  /** Every kind of finding that it reports. Codes are unique across suites. */
  codes: Record<Code, CodeInfo>
  /** It is slow or has effects, so a default run leaves it out. */
  onlyWhenNamed?: boolean
  /** It checks only `context.skills`, so shards can split it. Otherwise one shard runs all of it. */
  bySkill?: boolean
  /** It may run on several instances at once. Each checks only the skills that it can `claim`, one at a time. */
  sharesSkills?: boolean
  /** What is missing, and how to supply it, if it cannot run. */
  unavailable?(situation: Situation): string | undefined
  /** Loads its code while the library starts, so that `run` need not wait for that. */
  preload?(): Promise<unknown>
  /** Throws a `GateError` when it cannot do its job, which is exit 2. */
  run(context: SuiteContext<Code>): Promise<void> | void
  /** Reports the finding again if it still holds. By default the suite is run again, with the same seed. */
  replay?(context: SuiteContext<Code>, finding: Finding): Promise<void>
}

/**
 * Declares a suite, with its finding codes typed.
 *
 * @example
 * const prefixed = defineSuite({
 *   name: 'house-style',
 *   codes: { 'no-prefix': { severity: 'error', title: 'No prefix', meaning: 'Names collide.', fix: 'Add acme_.' } },
 *   run(context) {
 *     for (const { name } of context.skills) {
 *       context.count(1, name)
 *       if (!name.startsWith('acme_')) context.report({ code: 'no-prefix', skill: name, message: 'No acme_ prefix.' })
 *     }
 *   },
 * })
 */
export function defineSuite<Code extends string>(suite: Suite<Code>): Suite<Code> {
  return suite
}
