import type { Request } from '../../core/call.ts'
import { noAbilities, type Abilities } from '../../core/connection.ts'
import type { KeylessCall } from '../../core/package.ts'
import type { Skill } from '../../core/skill.ts'
import type { LoadedPackage } from './package.ts'
import type { Startable } from './pool.ts'

const skillsOf = ({ audit }: LoadedPackage): Skill[] => (audit.skills.ok ? audit.skills.value : [])
const bridgesOf = ({ audit }: LoadedPackage): string[] => (audit.bridges.ok ? audit.bridges.value : [])

/** Many packages as one library: what it offers, and which package each request is for. */
export class Routes {
  readonly skills: Skill[]
  readonly abilities: Abilities
  readonly #working: LoadedPackage[]
  readonly #owners = new Map<string, Set<LoadedPackage>>()

  constructor(packages: readonly LoadedPackage[]) {
    this.#working = packages.filter(({ abilities }) => abilities)
    this.skills = this.#working.flatMap(skillsOf)
    for (const one of this.#working)
      for (const { name } of skillsOf(one))
        this.#owners.set(name, (this.#owners.get(name) ?? new Set()).add(one))
    // A parser or a fault speaks for a whole library, so only a lone package's are used.
    const own = packages.length === 1 ? packages[0]?.abilities : undefined
    this.abilities = {
      ...(own ?? noAbilities),
      call: this.#working.length > 0,
      bridges: [...new Set(this.#working.flatMap(bridgesOf))],
    }
  }

  /** The module that answers the request, or why none does. */
  find(request: Request | KeylessCall): Startable | string {
    const owners = 'skill' in request ? this.#owners.get(request.skill) : undefined
    // Which of them may be called is decided by name, so a call could reach the one that was not meant.
    if (owners && owners.size > 1) return 'several packages declare it'
    const [owner] = owners ?? this.#working
    if (!owner) return 'the target has no handlers'
    if (request.kind === 'bridge')
      return (
        (bridgesOf(owner).includes(request.platform) && owner.bridge) ||
        `its package has no ${request.platform} bridge`
      )
    return (
      ('withoutKey' in request ? owner.toolWithout(request.withoutKey) : owner.tool) ?? 'it has no handler'
    )
  }
}
