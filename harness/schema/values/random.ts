import type { RandomSource } from '../random-source.ts'
import type { SchemaNode } from '../schema-node.ts'
import type { GeneratorContext } from '../generator-context.ts'
import { minimalStyle, type Style } from './builder.ts'
import { nearest, rangeOf } from './numbers.ts'
import { fitsShape } from './scalars.ts'
import { framed } from './strings.ts'

/** Building costs many times what changing does, so past this many, most built values are earlier ones. */
const fullStock = 64
const chanceOfNewStock = 0.15

/** Safe values by chance. They fit their own place, but may break a rule of what holds them. */
export class RandomValues {
  readonly #generator: GeneratorContext
  readonly #rng: RandomSource
  readonly #fragments: readonly string[]
  readonly #stocks = new Map<SchemaNode, unknown[]>()
  readonly #style: Style = {
    includes: () => this.#rng.chance(0.5),
    items: () => this.#rng.between(0, this.#rng.chance(0.9) ? 3 : 12),
    scalar: (node) => this.at(node),
  }

  /** Texts are strung together from `fragments`. */
  constructor(generator: GeneratorContext, rng: RandomSource, fragments: readonly string[]) {
    this.#generator = generator
    this.#rng = rng
    this.#fragments = fragments
  }

  at(node: SchemaNode): unknown {
    const value = node.isContainer || this.#rng.chance(0.2) ? undefined : this.#scalar(node)
    const isUsable = value !== undefined && fitsShape(node, value) && this.#generator.isSafe(node, value)
    return isUsable ? value : this.#built(node)
  }

  /** A container with random contents, or a plausible scalar. */
  #built(node: SchemaNode): unknown {
    const rng = this.#rng
    let stock = this.#stocks.get(node)
    if (!stock) this.#stocks.set(node, (stock = []))
    if (stock.length >= fullStock && !rng.chance(chanceOfNewStock)) return rng.pick(stock)
    const style = node.isContainer ? this.#style : minimalStyle
    const value = this.#generator.builder(rng.between(0, 999), style, rng).value(node)
    stock[stock.length < fullStock ? stock.length : rng.between(0, fullStock - 1)] = value
    return value
  }

  #scalar(node: SchemaNode): unknown {
    const rng = this.#rng
    if (node.choices) return rng.pick(node.choices)
    if (node.type === 'boolean') return rng.chance(0.5)
    if (node.type === 'integer' || node.type === 'number') return randomNumber(node, rng)
    return node.type === 'string' ? this.#text(node) : undefined
  }

  #text(node: SchemaNode): string | undefined {
    const rng = this.#rng
    const { meaning } = node
    if (meaning === 'date' || meaning === 'date-time') {
      const moment = new Date(rng.between(0, 4e9) * 1000).toISOString()
      return meaning === 'date' ? moment.slice(0, 10) : `${moment.slice(0, 19)}Z`
    }
    if (node.schema.format !== undefined) return undefined
    let text = ''
    for (let left = rng.between(1, rng.chance(0.9) ? 4 : 40); left > 0; left--)
      text += rng.pick(this.#fragments)
    return framed(node, this.#generator.policy.scratch, text)
  }
}

function randomNumber(node: SchemaNode, rng: RandomSource): number {
  const { least, most } = rangeOf(node)
  const size = 10 ** rng.between(0, rng.chance(0.9) ? 3 : 12)
  const wanted =
    most - least < 1e9 ? least + rng.fraction() * (most - least) : (rng.fraction() * 1.25 - 0.25) * size
  const precision = 10 ** rng.between(0, 3)
  return nearest(node, Math.round(wanted * precision) / precision)
}
