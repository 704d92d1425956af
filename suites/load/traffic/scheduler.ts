import type { LoadSettings } from '../../../harness/core/settings/load.ts'
import { sumOf } from '../../../harness/evidence/groups.ts'
import { RandomSource } from '../../../harness/schema/random-source.ts'
import { warmUpMs } from '../limits.ts'
import type { Sample, Task } from '../mix/task.ts'

interface Slot {
  task: Task
  played: number
  inFlight: number
  firstLength?: number
  /** Why it gets no more turns. */
  retired?: string
}

/** The write budget is released in parts, so that writes come in full-strength bursts all through the run. */
const instalments = 3
const swollenLength = 64 * 1024

function pickByWeight(slots: Slot[], rng: RandomSource): Slot | undefined {
  let left = rng.fraction() * sumOf(slots, ({ task }) => task.weight)
  return slots.find((slot) => (left -= slot.task.weight) < 0) ?? slots.at(-1)
}

/**
 * Chooses each user's next task, by weight. Unchecked, our own writes would grow a store until a healthy "list
 * everything" is too slow. So reads have the warm-up to themselves, writes have a budget, and a task whose
 * answer has swollen with what we wrote retires.
 */
export class Scheduler {
  readonly #slots: Slot[]
  readonly #load: LoadSettings
  readonly #anyWrites: boolean
  readonly #rng: RandomSource
  #startedAt: number | undefined

  constructor(tasks: Task[], load: LoadSettings, seed: number) {
    this.#rng = new RandomSource(seed)
    this.#slots = tasks.map((task) => ({ task, played: 0, inFlight: 0 }))
    this.#load = load
    this.#anyWrites = tasks.some((task) => task.writes)
  }

  /** The tasks that get no more turns, and why. */
  get retired(): [Task, string][] {
    return this.#slots.flatMap(({ task, retired }): [Task, string][] => (retired ? [[task, retired]] : []))
  }

  async playNext(): Promise<{ task: Task; samples: Sample[] }> {
    const slot = this.#choose()
    slot.played++
    slot.inFlight++
    const samples = await slot.task.play()
    slot.inFlight--

    const length = sumOf(samples, ({ outcome }) => outcome.text.length)
    slot.firstLength ||= length
    if (this.#anyWrites && length > swollenLength && length > 4 * slot.firstLength)
      slot.retired = 'its answer grew past 64 KiB with what the load wrote'
    if (samples.some((sample) => sample.outcome.kind === 'withheld'))
      slot.retired = 'a safe default kept its calls back'
    return { task: slot.task, samples }
  }

  #choose(): Slot {
    const budget = this.#writeBudget()
    const isFree = (slot: Slot): boolean => !slot.retired && !(slot.task.takesTurns && slot.inFlight > 0)
    const pick = (fits: (slot: Slot) => boolean): Slot | undefined =>
      pickByWeight(this.#slots.filter(fits), this.#rng)
    return (pick((slot) => isFree(slot) && (!slot.task.writes || slot.played < budget)) ??
      pick(isFree) ??
      pick(() => true)) as Slot
  }

  #writeBudget(): number {
    this.#startedAt ??= performance.now()
    const warmUp = warmUpMs(this.#load)
    const progress = (performance.now() - this.#startedAt - warmUp) / (this.#load.duration - warmUp)
    return (this.#load.maxWrites * Math.min(Math.ceil(progress * instalments), instalments)) / instalments
  }
}
