import { inspect } from 'node:util'
import { messageOf } from '../../core/errors.ts'
import { placeOf, type Path } from '../../core/json.ts'
import type { HostAnswer } from '../host-protocol.ts'

type Returned = Extract<HostAnswer, { kind: 'returned' }>

/** What a framework tells the model in place of a result. */
export class Refusal {
  readonly content: unknown

  constructor(content: unknown) {
    this.content = content
  }
}

/** A call that has no handler to go to. */
export class Withheld {
  readonly kind = 'withheld'
  readonly text: string

  constructor(text: string) {
    this.text = text
  }
}

const cleanPrototypeKeys = new Set(Reflect.ownKeys(Object.prototype))

/** Undoes what was added to `Object.prototype`, so that only one request is blamed for it. */
function takePollution(): Returned['flaw'] {
  const added = Object.keys(Object.prototype).filter((key) => !cleanPrototypeKeys.has(key))
  for (const key of added) Reflect.deleteProperty(Object.prototype, key)
  return added.length > 0
    ? { kind: 'polluted-prototype', detail: `Object.prototype gained ${added.join(', ')}` }
    : undefined
}

/** The first part that JSON would silently turn into `null` or `{}`. */
function findLoss(value: unknown, path: Path = []): Returned['flaw'] {
  const place = (): string => placeOf(path) || 'the result'
  if (typeof value === 'number' && !Number.isFinite(value))
    return { kind: 'not-finite', detail: `${place()} is ${value}` }
  if (typeof value !== 'object' || value === null || 'toJSON' in value) return undefined
  if (value instanceof Promise || ((value instanceof Map || value instanceof Set) && value.size > 0))
    return {
      kind: 'unserialisable',
      detail: `${place()} is a ${value[Symbol.toStringTag]}, which becomes {}`,
    }
  for (const [step, item] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const flaw = findLoss(item, [...path, step])
    if (flaw) return flaw
  }
  return undefined
}

function tagInexpressible(_key: string, value: unknown): unknown {
  if (typeof value === 'bigint') return { $bigint: String(value) }
  return typeof value === 'number' && !Number.isFinite(value) ? { $number: String(value) } : value
}

/** A returned `Error` would be written as `{}`. */
function asData(value: unknown): unknown {
  return value instanceof Error ? { error: value.message } : value
}

/** The answer as JSON that is left open, since its value has been written already. */
const headOf = (answer: Returned): string => JSON.stringify(answer).slice(0, -1)
const plainHead = headOf({ kind: 'returned' })

function returned(json: string | undefined, { verdict, flaw }: Pick<Returned, 'verdict' | 'flaw'>): string {
  const head =
    verdict === undefined && flaw === undefined ? plainHead : headOf({ kind: 'returned', verdict, flaw })
  return json === undefined ? `${head}}` : `${head},"value":${json}}`
}

/** A skill's result as the JSON of a `HostAnswer`, with whatever JSON would hide or choke on noted. */
export function encodeResult(value: unknown, verdict: Returned['verdict']): string {
  try {
    const json = JSON.stringify(asData(value))
    return returned(json, {
      verdict,
      flaw: takePollution() ?? (/null|\{\}/.test(json ?? '') ? findLoss(value) : undefined),
    })
  } catch (error) {
    return returned(JSON.stringify(inspect(value)), {
      verdict,
      flaw: { kind: 'unserialisable', detail: messageOf(error) },
    })
  }
}

/** What a parser or a bridge returned, exactly. */
export function encodeExactly(value: unknown): string {
  return returned(JSON.stringify(asData(value), tagInexpressible), { flaw: takePollution() })
}

export function encodeThrown(error: unknown): string {
  const answer: HostAnswer =
    error instanceof Error
      ? { kind: 'threw', text: String(error.message), errorName: error.name, stack: error.stack }
      : { kind: 'threw', text: typeof error === 'string' ? error : inspect(error), errorName: typeof error }
  return JSON.stringify(answer)
}
