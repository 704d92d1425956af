import type { Transport } from '../../../harness/cases/transports.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { roleOf } from '../../../harness/inference/effects.ts'
import {
  argumentsToOverlap,
  crossedAmong,
  describeWrongAnswer,
  overlapReads,
  readAlone,
  repeatAlone,
  type AloneRead,
  type OverlappedAnswer,
} from '../../../harness/overlap/index.ts'
import type { LoadContext } from '../codes.ts'
import { sendTimed, type Sample, type Task } from '../mix/task.ts'

/** One turn in so many is checked. It is prime, so that it does not keep step with a task's own rotation. */
const checkedEvery = 7
const mostSuspects = 20

/** One skill that only reads, through one transport. */
interface CheckedSkill {
  transport: Transport
  reads: AloneRead[]
  turns: number
  suspects: OverlappedAnswer[]
}

/** Holds a share of the answers under load to what the same calls answer alone. */
export class AnswerWatch {
  readonly #tasks: Task[]
  readonly #context: LoadContext
  readonly #watched: CheckedSkill[] = []
  readonly #anyWrites: boolean

  constructor(context: LoadContext, tasks: Task[]) {
    this.#tasks = tasks
    this.#context = context
    this.#anyWrites = tasks.some(({ writes }) => writes)
  }

  /** Learns the answers, and puts the checks into the tasks. */
  async start(): Promise<void> {
    const single = this.#tasks.filter(({ repeated }) => repeated.length > 0)
    const bySkill = groupBy(single, ({ transport, skills }) => `${transport.name} ${skills[0]}`)
    for (const tasks of bySkill.values()) {
      const { transport, skills } = tasks[0]!
      const skill = this.#context.library.skill(skills[0]!)
      if (!skill || roleOf(skill) !== 'reads') continue
      const known = [
        ...tasks.flatMap(({ repeated }) => repeated),
        ...(await argumentsToOverlap(this.#context, skill)),
      ]
      const reads = await readAlone(
        transport,
        known.map((args) => ({ skill: skill.name, args })),
      )
      if (reads.length < 2) continue
      await repeatAlone(transport, reads)
      const watched: CheckedSkill = { transport, reads, turns: 0, suspects: [] }
      this.#watched.push(watched)
      for (const task of tasks) task.play = this.#checking(watched, task.play)
    }
  }

  /** A write may have made an answer right, so each suspect must still be wrong by the answers at rest. */
  async judge(): Promise<void> {
    for (const { transport, reads, suspects } of this.#watched) {
      if (suspects.length === 0) continue
      await repeatAlone(transport, reads)
      const telling = this.#anyWrites
        ? suspects.filter(({ outcome }) => reads.some(({ first }) => first.text === outcome.text))
        : suspects
      const wrong = crossedAmong(telling, reads) ?? (await overlapReads(this.#context, transport, reads))
      if (wrong?.owner)
        this.#context.report({
          code: 'crossed-under-load',
          place: transport.platform,
          ...describeWrongAnswer(
            wrong,
            transport.platform ? `Under load on ${transport.platform}` : 'Under load',
          ),
        })
    }
  }

  /** A mix may ask for one record alone, whose answers could not be told apart, so checked turns ask for others. */
  #checking(watched: CheckedSkill, play: Task['play']): Task['play'] {
    const { transport, reads, suspects } = watched
    return async (): Promise<Sample[]> => {
      if (++watched.turns % checkedEvery !== 0) return play()
      const read = reads[(watched.turns / checkedEvery) % reads.length]!
      const sample = await sendTimed(transport, read.call)
      if (suspects.length < mostSuspects && read.ownerOfDataIn(sample.outcome, reads))
        suspects.push({ read, outcome: sample.outcome })
      // The load may have deleted this record, which the mix was not rehearsed for.
      return this.#anyWrites && sample.outcome.kind === 'refused' ? play() : [sample]
    }
  }
}
