import { existsSync } from 'node:fs'
import type { CodePoint } from '../../../harness/core/coverage.ts'
import { forEachLeaf } from '../../../harness/core/json.ts'
import type { Sequence, SequenceStep } from '../../../harness/core/sequence.ts'
import { pickSteps, withReferences } from '../../../harness/sequence/index.ts'
import type { RecordedStep } from '../format.ts'
import { brokeDown, wasAnswered, type Played, type Player } from '../player.ts'

/** A step that was tried, with the code that it ran. */
export interface Tried extends Played {
  step: SequenceStep
  points: CodePoint[]
  /** It would go otherwise on another machine, put that machine's files in the snapshot, or spoil a shared state. */
  isUnfit?: boolean
}

export const worked = ({ behaviour: { outcome } }: Played): boolean =>
  outcome === 'ok' || outcome === 'unanswered'

export const isRecordable = (tried: Tried): boolean => !tried.isUnfit && wasAnswered(tried)

export const keyOf = ({ skill, args, files }: SequenceStep): string => JSON.stringify([skill, args, files])

export const asRecorded = ({ step, behaviour }: Tried): RecordedStep => ({ ...step, result: behaviour })

const unsent = (step: SequenceStep): Tried => ({
  step,
  call: step,
  outcome: { kind: 'withheld', text: '' },
  behaviour: { outcome: 'withheld' },
  paths: [],
  points: [],
})

/** Whether an argument names a file or a folder of this machine, outside the project and `{scratch}`. */
function reachesMachine(args: unknown): boolean {
  let reaches = false
  forEachLeaf(args, (leaf) => {
    const path = typeof leaf === 'string' ? leaf.replace(/^file:\/\//, '') : ''
    reaches ||=
      /^(?:~|\{home\})(?:\/|$)|(?:^|\/)\.\.(?:\/|$)/.test(path) || (path.startsWith('/') && existsSync(path))
  })
  return reaches
}

/** `places` gives, for each step of its own sequence, the index here, or -1. */
const moved = (step: SequenceStep, places: readonly number[]): SequenceStep =>
  withReferences(
    step,
    (step.references ?? []).flatMap((reference) =>
      places[reference.step]! >= 0 ? { ...reference, step: places[reference.step]! } : [],
    ),
  )

/** A sequence that grows as it is played, from a fresh state. */
export class Chain {
  readonly steps: RecordedStep[] = []
  readonly tried: Tried[] = []
  /** Made so far, whether they were added or not. */
  calls = 0
  readonly #player: Player
  /** Where each call last worked. */
  readonly #places = new Map<string, number>()

  /** The steps that are to be recorded, and the setup of the call that was prepared last. */
  readonly #kept = new Set<number>()
  #prepared: number[] = []

  private constructor(player: Player) {
    this.#player = player
  }

  static async start(player: Player): Promise<Chain> {
    if (!player.livesInScratch || !player.rewind()) await player.reset()
    await player.takeCoverage()
    return new Chain(player)
  }

  /** Makes the call without adding it. A read leaves no sample files behind. */
  async attempt(step: SequenceStep, as: 'read' | 'write', position?: number): Promise<Tried> {
    const { ceilings } = this.#player
    if (!ceilings.admits(step)) return unsent(step)
    this.calls++
    const played = await this.#player[as === 'read' ? 'read' : 'play'](step, this.tried, position)
    ceilings.note(played.call, played.outcome)
    // A skill that is withheld for two hangs would lose all the calls that are still to be chosen.
    if (brokeDown(played) && this.#player.pardons-- > 0) this.#player.context.forgive()
    const isUnfit = this.#player.portable.isLocal(step.args) || (worked(played) && reachesMachine(step.args))
    const args = step.references ? this.contract(played.call.args) : step.args
    return { ...played, step: { ...step, args }, isUnfit, points: await this.#player.takeCoverage() }
  }

  /** A call that changes no file has done nothing, if other calls of its skill do change one. */
  hadEffect(played: Played): boolean {
    return worked(played) && (played.paths.length > 0 || !this.#player.writesFiles(played.call.skill))
  }

  /** Returns its index. */
  add(tried: Tried, role: 'setup' | 'checked'): number {
    if (worked(tried)) this.#places.set(keyOf(tried.step), this.tried.length)
    if (role === 'checked') for (const at of [...this.#prepared, this.tried.length]) this.#kept.add(at)
    this.tried.push(tried)
    return this.steps.push(role === 'setup' ? tried.step : asRecorded(tried)) - 1
  }

  /** Without the setup of calls that were only tried. */
  kept(): RecordedStep[] {
    return [
      ...pickSteps(
        this.steps,
        [...this.steps.keys()].filter((at) => this.#kept.has(at)),
      ),
    ]
  }

  /** The calls of this sequence count as not made yet. */
  forget(sequence: Sequence): void {
    for (const step of sequence) this.#places.delete(keyOf(step))
  }

  contract(value: unknown): unknown {
    return this.#player.portable.contract(value)
  }

  has(step: SequenceStep): boolean {
    return this.#indexOf(step) >= 0
  }

  /**
   * Plays all but the last step of a sequence as setup, and returns the last with its references moved here. With
   * `reuse`, a step that was made before is not made again.
   */
  async prepare(sequence: Sequence, reuse: boolean): Promise<SequenceStep> {
    const places: number[] = []
    const used = new Set<number>()
    const callsBefore = this.calls
    const referred = new Set(sequence.flatMap(({ references = [] }) => references.map(({ step }) => step)))
    for (const [at, step] of sequence.slice(0, -1).entries()) {
      let place = this.#indexOf(step)
      // A sequence that makes a call twice means to.
      if (!reuse || place < 0 || used.has(place)) {
        const setup = moved(step, places)
        const tried = { ...(await this.#player.play(setup, this.tried)), step: setup, points: [] }
        this.calls++
        const isNeeded = referred.has(at) || step.files || this.hadEffect(tried)
        if (worked(tried) && isNeeded && !this.#player.portable.isLocal(step.args))
          place = this.add(tried, 'setup')
      }
      places.push(place)
      used.add(place)
    }
    this.#prepared = places
    if (this.calls > callsBefore) await this.#player.takeCoverage()
    return moved(sequence.at(-1)!, places)
  }

  /** The last step of a sequence, referring to those of the earlier ones that were made here. */
  linked(sequence: Sequence): SequenceStep {
    return moved(
      sequence.at(-1)!,
      sequence.map((step) => this.#indexOf(step)),
    )
  }

  /** Plays a whole sequence as setup. */
  async setUp(sequence: Sequence): Promise<void> {
    await this.prepare([...sequence, { skill: '', args: {} }], true)
    for (const at of this.#prepared) this.#kept.add(at)
  }

  #indexOf(step: SequenceStep): number {
    return this.#places.get(keyOf(step)) ?? -1
  }
}
