import type { Call } from '../../harness/core/call.ts'
import type { EarlierCall } from '../../harness/core/finding.ts'
import { valueAt } from '../../harness/core/json.ts'
import type { Sequence, SequenceStep } from '../../harness/core/sequence.ts'
import {
  amended,
  draft,
  type Draft,
  historyOf,
  type Survey,
  type Write,
} from '../../harness/inference/read-backs/index.ts'
import { acknowledges, succeeded } from '../../harness/oracle/classifier.ts'
import { runSequence } from '../../harness/sequence/index.ts'
import type { Failure, StateContext } from './context.ts'

/** A call that holds no marker and builds on nothing. */
export const unmarked = (call: Call): Draft => ({ call: call as Draft['call'], marks: new Map(), before: [] })

/**
 * One run of a property. It records the calls that act, as a sequence; reads only observe, and are no steps. A later
 * run follows a `plan`, which is that sequence with steps or fields left out, on new records. So nothing needs a restart.
 */
export class TestCase {
  readonly context: StateContext
  /** It waits for a store that lags, before it finds fault. */
  readonly isPatient: boolean
  readonly sequence: SequenceStep[] = []
  readonly writes: Write[] = []
  readonly #plan: Sequence
  #labels = 0

  constructor(context: StateContext, plan: Sequence = [], isPatient = false) {
    this.context = context
    this.#plan = plan
    this.isPatient = isPatient
  }

  /** Sends at once those of the drafts that the plan keeps. */
  async sendAtOnce(drafts: readonly (Draft | undefined)[]): Promise<Write[]> {
    const kept = drafts.flatMap((drafted) => this.#planned(drafted, this.#labels++) ?? [])
    const steps = kept.map(({ call, label }, at) => ({
      ...call,
      label,
      ...(at > 0 && { parallel: true as const }),
    }))
    const results = await runSequence(this.context.library, steps)
    const writes = kept.map((drafted, at) => ({ ...drafted, outcome: results[at]!.outcome }))
    this.sequence.push(...steps)
    this.writes.push(...writes)
    return writes
  }

  async send(drafted: Draft | undefined): Promise<Write | undefined> {
    return (await this.sendAtOnce([drafted]))[0]
  }

  /** A new record to act on. */
  async create(writer: Survey): Promise<Write | undefined> {
    const write = await this.send(await draft(this.context, writer))
    return succeeded(write?.outcome) ? write : undefined
  }

  /** The write under test. It is sent if it is valid, and given back if a model would take its answer for a success. */
  async write({ skill, first }: Survey, drafted: Draft | undefined): Promise<Write | undefined> {
    const write = await this.send(
      this.context.inputs(skill).isValid(drafted?.call.args) ? drafted : undefined,
    )
    if (write) this.context.count(1, skill.name)
    return write && acknowledges(write.outcome, first.outcome, write.call.args) ? write : undefined
  }

  /** What `judge` finds, if that lasts. */
  lasting(judge: () => Promise<Failure | undefined>): Promise<Failure | undefined> {
    return this.isPatient ? this.context.scheduler.eventually(judge, (found) => (found ? 1 : 0)) : judge()
  }

  /** The failure with its calls. It is about the last step, unless it gives the input of a read that follows. */
  withEvidence(failure: Failure): Failure {
    const last =
      'input' in failure ? this.writes.length : this.sequence.findLastIndex(({ parallel }) => !parallel)
    const together = this.writes.slice(last)
    const before = new Map<unknown, EarlierCall>()
    for (const call of [
      ...this.writes.slice(0, last).flatMap(historyOf),
      ...together.flatMap((write) => write.before),
    ])
      if (!before.has(call.args)) before.set(call.args, call)
    const reproduction = {
      before: [...before.values()],
      ...(together.length > 1 && { together: together.map(({ call }) => call) }),
    }
    return { skill: together[0]?.call.skill, input: together[0]?.call.args, reproduction, ...failure }
  }

  #planned(drafted: Draft | undefined, label: number): (Draft & { label: number }) | undefined {
    const step = this.#plan.find((planned) => planned.label === label)
    if (!drafted || (!step && label < (this.#plan.at(-1)?.label ?? 0))) return undefined
    let kept = drafted
    for (const [field, marker] of step ? drafted.marks : []) {
      const isFiller = valueAt(kept.call.args, field.path) === marker && kept.marks.size > 1
      if (isFiller && valueAt(step?.args, field.path) === undefined)
        kept = {
          ...amended(kept, field, undefined),
          marks: new Map([...kept.marks].filter(([other]) => other !== field)),
        }
    }
    return { ...kept, label }
  }
}
