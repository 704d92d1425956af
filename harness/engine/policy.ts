import { isStepOf } from '../cases/index.ts'
import type { Call } from '../core/call.ts'
import type { Connection } from '../core/connection.ts'
import type { Access } from '../core/library.ts'
import type { Case } from '../core/settings/cases.ts'
import type { Settings } from '../core/settings/index.ts'
import { isExclusion } from '../core/settings/run.ts'
import { mayWrite, type Skill } from '../core/skill.ts'
import { globMatcher } from '../evidence/globs.ts'
import { Pins } from '../schema/pins.ts'

export const notAllowed = 'it is not annotated as read-only and closed-world, and no --allow names it'
const remote = 'the target is on another machine; --allow-remote sends it generated calls'

/** In `allow`, "!delete_*" takes skills out. As one more alternative it would let in every other skill. */
function allowMatcher(globs: readonly string[]): (name: string) => boolean {
  const exclusions = globs.filter(isExclusion)
  const included = globMatcher(globs.filter((glob) => !isExclusion(glob)))
  const excluded = globMatcher(exclusions.map((glob) => glob.slice(1)))
  return (name) => included(name) && !excluded(name)
}

/** The skills, with the user's word that some only read. A skill's own word that it writes counts for more. */
export function withVouching(skills: readonly Skill[], { readOnly, effects }: Settings): Skill[] {
  const vouched = allowMatcher(readOnly)
  return skills.map((declared) => {
    const { name, annotations } = declared
    const skill = Object.hasOwn(effects, name) ? { ...declared, effect: effects[name] } : declared
    if (!vouched(name) || annotations.readOnlyHint === false || annotations.destructiveHint === true)
      return skill
    return { ...skill, annotations: { ...annotations, readOnlyHint: true }, declaredAnnotations: annotations }
  })
}

/** The cases that `skip` leaves. */
export function casesToPlay({ cases, skip }: Settings): Case[] {
  const skipped = globMatcher(skip)
  return cases.filter(({ steps }) => !steps.some((step) => skipped(step.skill)))
}

/** Decides which calls the safe defaults let through, for one set of declarations. */
export class Policy {
  readonly #skills = new Map<string, Skill>()
  readonly #access = new Map<string, Access>()
  readonly #cases = new Map<string, Case[]>()
  readonly #pins = new Map<string, Pins>()
  readonly #undeclared: Access
  readonly #uncontained: (skill: string) => string | undefined

  /** `uncontained` says why a writer's effects cannot be thrown away, which may be learnt during the run. */
  constructor(
    connection: Connection,
    hasHandlers: boolean,
    settings: Settings,
    cases: readonly Case[],
    uncontained: (skill: string) => string | undefined,
  ) {
    this.#uncontained = uncontained
    for (const played of cases) {
      for (const { skill } of played.steps)
        this.#cases.set(skill, [...(this.#cases.get(skill) ?? []), played])
    }
    const isRemote = connection.info.remote && !settings.allowRemote
    const [allowed, skipped] = [allowMatcher(settings.allow), globMatcher(settings.skip)]
    const decide = ({ name, annotations, declaredAnnotations }: Skill): Access => {
      if (!hasHandlers) return { level: 'none', reason: 'the target has no handlers' }
      if (skipped(name)) return { level: 'none', reason: 'it is in "skip"' }
      const harmless = annotations.readOnlyHint === true && annotations.openWorldHint === false
      const reason = harmless || declaredAnnotations || allowed(name) ? isRemote && remote : notAllowed
      if (!reason) return { level: 'generated' }
      return { level: this.#cases.has(name) ? 'cases' : 'none', reason }
    }
    for (const skill of connection.skills) {
      // Of two declarations with one name, either handler may run, so the more guarded one counts.
      if (
        this.#skills.has(skill.name) &&
        skill.annotations.readOnlyHint === true &&
        decide(skill).level === 'generated'
      )
        continue
      if (this.#skills.has(skill.name) && this.#access.get(skill.name)?.level !== 'generated') continue
      this.#skills.set(skill.name, skill)
      this.#access.set(skill.name, decide(skill))
      const pins = new Pins(skill, settings.pin)
      if (!pins.isEmpty) this.#pins.set(skill.name, pins)
    }
    this.#undeclared = isRemote ? { level: 'cases', reason: remote } : { level: 'generated' }
  }

  get callable(): Skill[] {
    return [...this.#skills.values()].filter(
      (skill) => !skill.disabled && this.access(skill).level === 'generated',
    )
  }

  skill(name: string): Skill | undefined {
    return this.#skills.get(name)
  }

  access({ name }: Pick<Skill, 'name'>): Access {
    const [access, skill] = [this.#access.get(name) ?? this.#undeclared, this.#skills.get(name)]
    const reason = access.level === 'generated' && skill && mayWrite(skill) && this.#uncontained(name)
    return reason ? { level: this.#cases.has(name) ? 'cases' : 'none', reason } : access
  }

  /** A generated call, with the arguments that the config fixes. */
  pinned<Sent extends Call>(call: Sent): Sent {
    const pins = this.#pins.get(call.skill)
    return !pins || this.isCase(call) ? call : { ...call, args: pins.apply(call.args) }
  }

  isCase(call: Call): boolean {
    return this.#cases.get(call.skill)?.some((played) => isStepOf(played, call)) ?? false
  }

  /** Why the call may not be sent, if it may not. */
  objection(call: Call): string | undefined {
    const access = this.access({ name: call.skill })
    return access.level === 'generated' || (access.level === 'cases' && this.isCase(call))
      ? undefined
      : access.reason
  }
}
