import { isDeepStrictEqual } from 'node:util'
import type { Outcome } from '../../../harness/core/call.ts'
import type { Field, SkillInputs } from '../../../harness/core/inputs.ts'
import { isObject, placeOf, withValueAt, type Path } from '../../../harness/core/json.ts'
import { isRefusal } from '../../../harness/evidence/refusals.ts'
import { clip, preview } from '../../../harness/evidence/text.ts'
import { differences, type Difference } from '../../../harness/evidence/variation.ts'
import type { Code } from '../codes.ts'
import { damageOf, falsyLost } from '../damage.ts'

/** What a bridge did wrong with one payload. */
export interface Flaw {
  code: Code
  /** Stays the same while the input is shrunk, so that the smallest input shows the same defect. */
  kind?: string
  /** Completes "The discord bridge …". */
  what: string
  hint?: string
  doubtful?: boolean
}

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

  ofValid(args: unknown, outcome: Outcome): Flaw[] {
    const bridged = 'value' in outcome ? outcome.value : undefined
    const found = differences(args, bridged)
    const refusal = { code: 'bridge-refuses-valid', kind: outcome.kind } as const
    if (!('value' in outcome)) {
      const ending =
        outcome.kind === 'threw'
          ? `throws ${outcome.errorName}`
          : outcome.kind === 'crashed'
            ? 'crashes'
            : 'hangs'
      return [{ ...refusal, what: `${ending} on valid arguments` }]
    }
    if (!isObject(bridged))
      return [{ ...refusal, what: `returns ${shown(bridged)} in place of the arguments` }]
    const flaws = found.flatMap((difference) => this.#flawIn(difference, args) ?? [])
    // Arguments may look like a refusal, as { status: 'error' } does, but then they were sent that way.
    const added = Object.fromEntries(
      found
        .filter(({ path, left }) => path.length === 1 && left === undefined)
        .map(({ path, right }) => [path[0], right]),
    )
    return isRefusal(added)
      ? [{ ...refusal, what: `refuses valid arguments: ${clip(outcome.text, 200)}` }]
      : flaws
  }

  ofInvalid(args: unknown, path: Path, outcome: Outcome): Flaw | undefined {
    if (!('value' in outcome) || !isObject(outcome.value) || isRefusal(outcome.value)) return undefined
    const place = placeOf(path)
    const change = differences(args, outcome.value).find((difference) => placeOf(difference.path) === place)
    if (!change || !this.#inputs.isValid(withValueAt(args, change.path, change.right))) return undefined
    return {
      code: 'bridge-hides-invalid',
      what: `turns the invalid ${shown(change.left)} in "${place}" into ${shown(change.right)}`,
    }
  }

  #flawIn(difference: Difference, args: unknown): Flaw | undefined {
    const { path, left: sent, right: got } = difference
    const place = placeOf(path)
    if (sent === undefined) return this.#invention(difference, args)
    if (!this.#isDeclared(path)) return undefined
    const damage = damageOf(sent, got)
    const detail = { kind: damage?.name, hint: damage?.hint }
    if (got === undefined) {
      return {
        ...detail,
        code: 'bridge-drops-argument',
        what: `drops "${place}" when it is ${shown(sent)}`,
        doubtful: sent === null && !this.#fields.get(place)?.required,
      }
    }
    const code = damage === falsyLost ? 'bridge-drops-argument' : 'bridge-changes-argument'
    return {
      ...detail,
      code,
      what: `turns ${shown(sent)} in "${place}" into ${shown(got)}${damage ? `: ${damage.name}` : ''}`,
    }
  }

  /** The keys of a free-form object count as declared along with it. */
  #isDeclared(path: Path): boolean {
    if (this.#fields.has(placeOf(path))) return true
    if (path.length <= 1) return false
    const holder = path.slice(0, -1)
    return !this.#fields.get(placeOf(holder))?.schema.properties && this.#isDeclared(holder)
  }

  #invention({ path, right: got }: Difference, args: unknown): Flaw | undefined {
    const place = placeOf(path)
    const schema = this.#fields.get(place)?.schema
    if (!schema || isDeepStrictEqual(got, schema.default)) return undefined
    const what = `sets "${place}" to ${shown(got)} when it is left out`
    const code = 'bridge-invents-argument'
    if (!this.#inputs.isValid(withValueAt(args, path, got)))
      return { code, what: `${what}, which its schema forbids`, doubtful: got === null }
    if (got !== null && schema.default != null)
      return { code, what: `${what}, but its default is ${shown(schema.default)}` }
    return got === 'undefined' || got === 'None' ? { code, what } : undefined
  }
}
