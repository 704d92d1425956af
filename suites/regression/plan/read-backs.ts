import { forEachLeaf, valueAt, type Path } from '../../../harness/core/json.ts'
import type { SequenceStep } from '../../../harness/core/sequence.ts'
import { stepsNeededBy, valueIn, withArgument, withReferences } from '../../../harness/sequence/index.ts'
import { isRecordable, keyOf, worked, type Chain, type Tried } from './chain.ts'

/** An argument of a read that names a record, and the step of the world that it came from. */
interface Key {
  at: Path
  source: SequenceStep
  /** Where that step sent it. Otherwise its answer gave it, as the read's reference says. */
  sentAt?: Path
}

export interface View {
  step: SequenceStep
  keys: Key[]
}

const mostViews = 12
const shortAnswer = 900

const nameAt = (path: Path): unknown => path.findLast((key) => typeof key === 'string')
const sizeOf = ({ behaviour }: Tried): number => JSON.stringify(behaviour).length

function pathsIn(args: unknown, fits: (leaf: unknown, path: Path) => boolean): Path[] {
  const paths: Path[] = []
  forEachLeaf(args, (leaf, path) => void (fits(leaf, path) && paths.push(path)))
  return paths
}

/** `reads` worked after the steps of `world`, and refer to them. */
export function viewsOf(reads: readonly SequenceStep[], world: readonly SequenceStep[]): View[] {
  return reads
    .filter(({ files }) => !files)
    .map((step) => ({
      step,
      keys: pathsIn(step.args, () => true).flatMap((at): Key[] => {
        const reference = step.references?.find((one) => one.at.join() === at.join())
        if (reference) return [{ at, source: world[reference.step]! }]
        const value = valueAt(step.args, at)
        const senders = world.flatMap((source) =>
          pathsIn(source.args, (leaf) => typeof leaf === 'string' && leaf === value).map((sentAt) => ({
            at,
            source,
            sentAt,
          })),
        )
        return senders.slice(0, 1)
      }),
    }))
}

/** The read, about the record that the chain's last step wrote or used. */
function aimed({ step, keys }: View, chain: Chain, write: number): SequenceStep | undefined {
  const involved = stepsNeededBy(chain.steps, write).reverse()
  let read = withReferences(step, [])
  let isAimed = false
  for (const { at, source, sentAt } of keys) {
    const maker = involved.find((index) => chain.steps[index]!.skill === source.skill)
    const reference = step.references?.find((one) => one.at.join() === at.join())
    const given =
      maker !== undefined && reference ? valueIn(chain.tried[maker]!.outcome, reference) : undefined
    const { args, references } = chain.steps[write]!
    const [namesake] = pathsIn(args, (_, path) => nameAt(path) === nameAt(at))
    if (given !== undefined)
      read = withArgument(read, at, chain.contract(given), { ...reference!, step: maker! })
    else if (namesake) {
      const from = references?.find((one) => one.at.join() === namesake.join())
      const own = withArgument(read, at, valueAt(args, namesake))
      read = withReferences(own, [...(own.references ?? []), ...(from ? [{ ...from, at }] : [])])
    } else if (maker !== undefined && sentAt && valueAt(chain.steps[maker]!.args, sentAt) !== undefined)
      read = withArgument(read, at, valueAt(chain.steps[maker]!.args, sentAt))
    else continue
    isAimed = true
  }
  return isAimed ? read : undefined
}

/** Adds to a chain the reads that show what its writes did. */
export class ReadBacks {
  readonly #chain: Chain
  readonly #views: View[]
  /** What each read answered when it was last kept, or at the start. */
  readonly #answers = new Map<string, string>()
  #writes = 0

  constructor(chain: Chain, views: View[]) {
    this.#chain = chain
    this.#views = views
  }

  /** Learns what the listings show on the state as it is. */
  async begin(): Promise<void> {
    for (const tried of await this.#changed(this.#listings())) this.#note(tried)
  }

  /** After the chain's last step. Where a file shows what it wrote, only the first write and a new state are read back. */
  async afterWrite(isNewState = false): Promise<void> {
    const write = this.#chain.steps.length - 1
    const isFirst = this.#writes++ === 0 || isNewState
    const isShown = Object.values(this.#chain.tried[write]!.behaviour.files ?? {}).some(
      (change) => typeof change === 'object',
    )
    if (isShown && !isFirst) return
    const most = isFirst ? 3 : 2
    const largestFirst = (a: Tried, b: Tried): number =>
      Number(worked(b)) - Number(worked(a)) || sizeOf(b) - sizeOf(a)
    const ofRecord = await this.#changed(this.#views.flatMap((view) => aimed(view, this.#chain, write) ?? []))
    const kept = ofRecord.sort(largestFirst).slice(0, most)
    const isDue = isFirst || this.#writes % 4 === 0
    if (isDue || !kept.some(worked)) {
      const listings = (await this.#changed(this.#listings())).sort(largestFirst)
      kept.push(...listings.filter((tried) => isDue || sizeOf(tried) < shortAnswer).slice(0, most))
    }
    for (const tried of kept) this.#keep(tried)
  }

  async atEnd(): Promise<void> {
    for (const tried of (await this.#changed(this.#listings())).slice(0, 3)) this.#keep(tried)
  }

  #listings(): SequenceStep[] {
    return this.#views.flatMap(({ step, keys }) => (keys.length === 0 ? step : []))
  }

  async #changed(reads: SequenceStep[]): Promise<Tried[]> {
    const changed: Tried[] = []
    for (const read of reads.slice(0, mostViews)) {
      // At one moment, so that a clock in the answer is no change.
      const tried = await this.#chain.attempt(read, 'read', 0)
      const isNews = this.#answers.get(keyOf(tried.call)) !== JSON.stringify(tried.behaviour)
      if (isNews && isRecordable(tried) && tried.behaviour.outcome !== 'unanswered') changed.push(tried)
    }
    return changed
  }

  #note({ call, behaviour }: Tried): void {
    this.#answers.set(keyOf(call), JSON.stringify(behaviour))
  }

  #keep(tried: Tried): void {
    this.#note(tried)
    this.#chain.add(tried, 'checked')
  }
}
