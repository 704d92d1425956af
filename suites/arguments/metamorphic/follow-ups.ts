import type { Exchange } from '../../../harness/core/call.ts'
import type { Field } from '../../../harness/core/inputs.ts'
import { isObject, type JsonObject } from '../../../harness/core/json.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import { dataOf } from '../../../harness/oracle/data.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import { RandomSource } from '../../../harness/schema/random-source.ts'
import { diagnose } from '../../../harness/oracle/checks/index.ts'
import type { Code } from '../codes.ts'
import type { Investigation } from '../investigate.ts'

export interface Contradiction {
  code: Code
  /** A sentence with no subject or full stop. It must be the same when the comparison is made again. */
  what: string
  hint?: string
  answer: Exchange
  /** The field that has no effect, if it is not the one that was varied. */
  ignored?: Field
  /** Whether a healthy library might do it. By default, if a description has room to announce it. */
  mayBeMeant?: boolean
  /** Calls that bring it about. */
  earlier?: Exchange[]
}

export type Relation = (field: Field, followUps: FollowUps) => Promise<Contradiction | undefined>

/** An answer that holds one list, of records. */
export interface Listing extends Exchange {
  records: JsonObject[]
  /** All else that it holds, without figures. If this changes, the results may be here and not in the list. */
  rest: string
}

function listsIn(value: unknown): unknown[][] {
  if (Array.isArray(value)) return [value]
  return isObject(value) ? Object.values(value).flatMap(listsIn) : []
}

/** Calls one skill with arguments that succeed, a few top-level fields changed. */
export class FollowUps {
  readonly skill: Skill
  readonly fields: readonly Field[]
  readonly #investigation: Investigation
  readonly #base: JsonObject
  readonly #rng: RandomSource

  constructor(investigation: Investigation, base: JsonObject) {
    this.skill = investigation.subject.skill
    this.fields = investigation.subject.inputs.fields.filter(({ path }) => path.length === 1)
    this.#investigation = investigation
    this.#base = base
    this.#rng = new RandomSource(investigation.context.seed)
  }

  /** Whether the field's description or the skill's has these words. */
  says(field: Field, words: RegExp): boolean {
    return words.test(`${field.schema.description ?? ''} ${this.skill.description}`)
  }

  fieldNamed(words: RegExp): Field | undefined {
    return this.fields.find(({ name }) => words.test(wordsOf(name).join(' ')))
  }

  /** Text that no call has had. */
  newWord(): string {
    return this.#rng.marker(8)
  }

  /** `undefined` leaves a field out. No call is made if the schema forbids it, and none counts that has a defect of its own. */
  async call(changes: JsonObject): Promise<Exchange | undefined> {
    const { context, subject } = this.#investigation
    const entries = Object.entries({ ...this.#base, ...changes })
    const args = Object.fromEntries(entries.filter(([, value]) => value !== undefined))
    if (!subject.inputs.isValid(args)) return undefined
    const call = { skill: this.skill.name, args }
    const outcome = await context.library.call(call)
    if (outcome.kind === 'withheld') return undefined
    context.count(1, call.skill)
    return diagnose({ args, purpose: '' }, outcome, subject) ? undefined : { call, outcome }
  }

  async success(changes: JsonObject): Promise<Exchange | undefined> {
    const answer = await this.call(changes)
    return answer && succeeded(answer.outcome) ? answer : undefined
  }

  /** With several lists in the answer, it is not known which of them the options are about. */
  async listing(changes: JsonObject): Promise<Listing | undefined> {
    const answer = await this.success(changes)
    const data = answer && dataOf(answer.outcome)
    const [records, ...others] = listsIn(data)
    if (!answer || others.length > 0 || !records?.every(isObject)) return undefined
    const rest = JSON.stringify(data, (_, value) => (value === records ? [] : value)).replace(
      /\d+|true|false/g,
      '',
    )
    return { ...answer, records, rest }
  }
}

/** The values of an enum or a switch. */
export function choicesOf({ schema, types }: Field): unknown[] {
  if (Array.isArray(schema.enum)) return schema.enum.filter((choice) => choice !== null)
  return types.includes('boolean') ? [true, false] : []
}
