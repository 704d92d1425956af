import type { LoadSettings } from '../../../harness/core/settings/load.ts'
import { Dice } from '../../../harness/schema/dice.ts'
import { warmUpMs } from '../limits.ts'
import type { Sample, Task } from '../mix/task.ts'
import { sumOf } from './tally.ts'

interface Seat {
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

function pickByWeight(seats: Seat[], dice: Dice): Seat | undefined {
  let left = dice.fraction() * sumOf(seats, ({ task }) => task.weight)
  return seats.find((seat) => (left -= seat.task.weight) < 0) ?? seats.at(-1)
}

/**
 * Chooses each user's next task, by weight. Unchecked, our own writes would grow a store until a healthy "list
 * everything" is too slow. So reads have the warm-up to themselves, writes have a budget, and a task whose
 * answer has swollen with what we wrote retires.
 */
export class Dealer {
  readonly #seats: Seat[]
  readonly #load: LoadSettings
  readonly #anyWrites: boolean
  readonly #dice: Dice
  #startedAt: number | undefined

  constructor(tasks: Task[], load: LoadSettings, seed: number) {
    this.#dice = new Dice(seed)
    this.#seats = tasks.map((task) => ({ task, played: 0, inFlight: 0 }))
    this.#load = load
    this.#anyWrites = tasks.some((task) => task.writes)
  }

  /** The tasks that get no more turns, and why. */
  get retired(): [Task, string][] {
    return this.#seats.flatMap(({ task, retired }): [Task, string][] => (retired ? [[task, retired]] : []))
  }

  async playNext(): Promise<{ task: Task; samples: Sample[] }> {
    const seat = this.#choose()
    seat.played++
    seat.inFlight++
    const samples = await seat.task.play()
    seat.inFlight--

    const length = sumOf(samples, ({ outcome }) => outcome.text.length)
    seat.firstLength ||= length
    if (this.#anyWrites && length > swollenLength && length > 4 * seat.firstLength)
      seat.retired = 'its answer grew past 64 KiB with what the load wrote'
    if (samples.some((sample) => sample.outcome.kind === 'withheld'))
      seat.retired = 'a safe default kept its calls back'
    return { task: seat.task, samples }
  }

  #choose(): Seat {
    const budget = this.#writeBudget()
    const isFree = (seat: Seat): boolean => !seat.retired && !(seat.task.takesTurns && seat.inFlight > 0)
    const pick = (fits: (seat: Seat) => boolean): Seat | undefined =>
      pickByWeight(this.#seats.filter(fits), this.#dice)
    return (pick((seat) => isFree(seat) && (!seat.task.writes || seat.played < budget)) ??
      pick(isFree) ??
      pick(() => true)) as Seat
  }

  #writeBudget(): number {
    this.#startedAt ??= performance.now()
    const warmUp = warmUpMs(this.#load)
    const progress = (performance.now() - this.#startedAt - warmUp) / (this.#load.duration - warmUp)
    return (this.#load.maxWrites * Math.min(Math.ceil(progress * instalments), instalments)) / instalments
  }
}
