import { isDeepStrictEqual } from 'node:util'
import type { Outcome } from '../../../harness/core/call.ts'
import type { Field, SkillInputs } from '../../../harness/core/inputs.ts'
import { isObject, placeOf, withValueAt, type Path } from '../../../harness/core/json.ts'
import { isRefusal } from '../../../harness/oracle/refusals.ts'
import { clip, preview } from '../../../harness/evidence/text.ts'
import { compare, type Difference } from '../../../harness/oracle/comparer/index.ts'
import type { Code } from '../codes.ts'
import { cutShort, damageOf, falsyLost } from '../damage.ts'

/**
 * A `doubt` is a warning and a `habit` is nothing, unless the skill answers otherwise for it. Then either is a
 * `defect`, which is an error.
 */
export type Certainty = 'defect' | 'doubt' | 'habit'

/** What a bridge did wrong with one payload. */
export interface Flaw {
  code: Code
  certainty: Certainty
  /** The field, if it is about one. */
  place?: string
  /** Stays the same while the input is shrunk, so that the smallest input shows the same defect. */
  kind?: string
  /** Completes "The discord bridge …". */
  what: string
  hint?: string
}

/** Arguments, the payload that held them, and what the bridge made of it. */
export interface Crossing {
  args: unknown
  payload: unknown
  outcome: Outcome
}

const sizeOf = (value: unknown): string =>
  Array.isArray(value) ? `${value.length} items` : `${String(value).length} characters`

const isBlank = (value: unknown): boolean =>
  !value || (typeof value === 'object' && Object.keys(value).length === 0)

/** A bridge's answer tags the numbers that JSON cannot hold. */
function shown(value: unknown): string {
  if (isObject(value) && '$number' in value) return String(value.$number)
  return isObject(value) && '$bigint' in value ? `${value.$bigint}n` : preview(value)
}

/** Holds what a bridge returns against the arguments that were encoded for it. */
export class Judge {
  readonly #inputs: SkillInputs
  readonly #fields: Map<string, Field>

  constructor(inputs: SkillInputs) {
    this.#inputs = inputs
    this.#fields = new Map(inputs.fields.map((field) => [placeOf(field.path), field]))
  }

  ofValid(crossing: Crossing): Flaw[] {
    const { args, outcome } = crossing
    const failure = (what: string): Flaw[] => [
      { code: 'bridge-refuses-valid', certainty: 'defect', kind: outcome.kind, what },
    ]
    if (outcome.kind === 'threw') return failure(`throws ${outcome.errorName} on valid arguments`)
    if (!('value' in outcome))
      return failure(`${outcome.kind === 'crashed' ? 'crashes' : 'hangs'} on valid arguments`)
    if (!isObject(outcome.value)) return failure(`returns ${shown(outcome.value)} in place of the arguments`)
    const found = compare(args, outcome.value)
    // Arguments may look like a refusal, as { status: 'error' } does, but then they were sent that way.
    const added = found.filter(({ path, left }) => path.length === 1 && left === undefined)
    if (isRefusal(Object.fromEntries(added.map(({ path, right }) => [path[0], right]))))
      return failure(`refuses valid arguments: ${clip(outcome.text, 200)}`)
    return found.flatMap(
      (difference) =>
        (difference.left === undefined ? this.#invention(difference, crossing) : this.#loss(difference)) ??
        [],
    )
  }

  ofInvalid({ args, outcome }: Crossing, path: Path): Flaw | undefined {
    if (!('value' in outcome) || !isObject(outcome.value) || isRefusal(outcome.value)) return undefined
    const place = placeOf(path)
    const change = compare(args, outcome.value).find((difference) => placeOf(difference.path) === place)
    if (!change || !this.#inputs.isValid(withValueAt(args, change.path, change.right))) return undefined
    return {
      code: 'bridge-hides-invalid',
      certainty: 'doubt',
      what: `turns the invalid ${shown(change.left)} in "${place}" into ${shown(change.right)}`,
    }
  }

  #loss({ path, left: sent, right: got }: Difference): Flaw | undefined {
    if (!this.#isDeclared(path)) return undefined
    const place = placeOf(path)
    const damage = damageOf(sent, got)
    const detail = { place, kind: damage?.name, hint: damage?.hint }
    if (damage === cutShort) {
      const what = `cuts "${place}" from ${sizeOf(sent)} to ${sizeOf(got)}`
      return { ...detail, code: 'bridge-changes-argument', certainty: 'defect', what }
    }
    if (got !== undefined)
      return {
        ...detail,
        code: damage === falsyLost ? 'bridge-drops-argument' : 'bridge-changes-argument',
        certainty: 'defect',
        what: `turns ${shown(sent)} in "${place}" into ${shown(got)}${damage ? `: ${damage.name}` : ''}`,
      }
    const field = this.#fields.get(place)
    const mayMeanTheSame =
      !field?.required && (sent === null || isDeepStrictEqual(sent, field?.schema.default))
    return {
      ...detail,
      code: 'bridge-drops-argument',
      certainty: mayMeanTheSame ? 'doubt' : 'defect',
      what: `drops "${place}" when it is ${shown(sent)}`,
    }
  }

  /** The keys of a free-form object count as declared along with it. */
  #isDeclared(path: Path): boolean {
    if (this.#fields.has(placeOf(path))) return true
    if (path.length <= 1) return false
    const holder = path.slice(0, -1)
    return !this.#fields.get(placeOf(holder))?.schema.properties && this.#isDeclared(holder)
  }

  #invention({ path, right: got }: Difference, { args, payload }: Crossing): Flaw | undefined {
    const place = placeOf(path)
    const schema = this.#fields.get(place)?.schema
    if (!schema || isDeepStrictEqual(got, schema.default)) return undefined
    const flaw = (certainty: Certainty, why = ''): Flaw => ({
      code: 'bridge-invents-argument',
      certainty,
      place,
      what: `sets "${place}" to ${shown(got)} when it is left out${why}`,
    })
    if (!this.#inputs.isValid(withValueAt(args, path, got)))
      return flaw(got === null ? 'doubt' : 'defect', ', which its schema forbids')
    if (got !== null && schema.default != null)
      return flaw('defect', `, but its default is ${shown(schema.default)}`)
    if (got === 'undefined' || got === 'None') return flaw('defect')
    if (isBlank(got)) return flaw('habit')
    // The caller's id or locale, say, which only this platform knows.
    const isFromPayload = typeof got === 'string' && JSON.stringify(payload).includes(JSON.stringify(got))
    return isFromPayload ? undefined : flaw('doubt', ' and has no default')
  }
}
