import { isObject, type Path, valueAt } from '../core/json.ts'
import type { Site } from './site.ts'
import { hasUnsafeDefault } from './values/safety.ts'
import type { Workshop } from './workshop.ts'

/**
 * The optional fields that a writing skill must always get, because it would otherwise act on its working folder,
 * a file of the user's or everything. Every input passes through here on its way out.
 */
export class Guards {
  readonly #workshop: Workshop
  readonly #sites: Site[]

  constructor(workshop: Workshop) {
    const { policy } = workshop
    this.#workshop = workshop
    this.#sites = policy.writes ? workshop.sites.filter((site) => hasUnsafeDefault(site, policy)) : []
  }

  /** Whether every such field is given. A lenient library takes `null`, or arguments that are no object, for none. */
  areGiven(args: unknown): boolean {
    return (
      this.#sites.length === 0 ||
      (isObject(args) && this.#sites.every((site) => gaps(args, site).length === 0))
    )
  }

  /** The valid arguments with those fields filled in, unless that makes them invalid. */
  complete<Args>(args: Args): Args | undefined {
    if (this.areGiven(args)) return args
    const workshop = this.#workshop
    let filled: unknown = args
    for (const site of this.#sites)
      for (const path of gaps(filled, site))
        filled = workshop.put(filled, site, workshop.builder().value(site), 0, path)
    return this.areGiven(filled) && workshop.isValid(filled) ? (filled as Args) : undefined
  }

  *completeEach<Input extends { args: unknown }>(inputs: Iterable<Input>): Generator<Input> {
    for (const input of inputs) {
      const args = this.complete(input.args)
      if (args !== undefined) yield args === input.args ? input : { ...input, args }
    }
  }
}

/** Where the arguments leave the site empty. */
function gaps(args: unknown, site: Site): Path[] {
  return placesOf(args, site).filter((path) => valueAt(args, path) == null)
}

/** The paths at which the site lies in these arguments: one for each item of a list, and none in another shape. */
function placesOf(args: unknown, { parent, path }: Site): Path[] {
  if (!parent) return [[]]
  return placesOf(args, parent).flatMap((outer) => {
    const holder = valueAt(args, outer)
    if (parent.type === 'array') return Array.isArray(holder) ? holder.map((_, at) => [...outer, at]) : []
    const isOtherShape = holder != null && parent.shape.branches.length > 0 && !parent.holds(holder)
    return isOtherShape ? [] : [[...outer, path.at(-1)!]]
  })
}
