import type { Dice } from '../dice.ts'
import type { Site } from '../site.ts'
import type { Workshop } from '../workshop.ts'
import { minimalStyle, type Style } from './builder.ts'
import { nearest, rangeOf } from './numbers.ts'
import { fitsShape } from './scalars.ts'
import { framed } from './strings.ts'

/** Building costs many times what changing does, so past this many, most built values are earlier ones. */
const fullStock = 64
const chanceOfNewStock = 0.15

/** Safe values by chance. They fit their own place, but may break a rule of what holds them. */
export class RandomValues {
  readonly #workshop: Workshop
  readonly #dice: Dice
  readonly #fragments: readonly string[]
  readonly #stocks = new Map<Site, unknown[]>()
  readonly #style: Style = {
    includes: () => this.#dice.chance(0.5),
    items: () => this.#dice.between(0, this.#dice.chance(0.9) ? 3 : 12),
    scalar: (site) => this.at(site),
  }

  /** Texts are strung together from `fragments`. */
  constructor(workshop: Workshop, dice: Dice, fragments: readonly string[]) {
    this.#workshop = workshop
    this.#dice = dice
    this.#fragments = fragments
  }

  at(site: Site): unknown {
    const value = site.isContainer || this.#dice.chance(0.2) ? undefined : this.#scalar(site)
    const isUsable = value !== undefined && fitsShape(site, value) && this.#workshop.isSafe(site, value)
    return isUsable ? value : this.#built(site)
  }

  /** A container with random contents, or a plausible scalar. */
  #built(site: Site): unknown {
    const dice = this.#dice
    let stock = this.#stocks.get(site)
    if (!stock) this.#stocks.set(site, (stock = []))
    if (stock.length >= fullStock && !dice.chance(chanceOfNewStock)) return dice.pick(stock)
    const style = site.isContainer ? this.#style : minimalStyle
    const value = this.#workshop.builder(dice.between(0, 999), style, dice).value(site)
    stock[stock.length < fullStock ? stock.length : dice.between(0, fullStock - 1)] = value
    return value
  }

  #scalar(site: Site): unknown {
    const dice = this.#dice
    if (site.choices) return dice.pick(site.choices)
    if (site.type === 'boolean') return dice.chance(0.5)
    if (site.type === 'integer' || site.type === 'number') return randomNumber(site, dice)
    return site.type === 'string' ? this.#text(site) : undefined
  }

  #text(site: Site): string | undefined {
    const dice = this.#dice
    const { meaning } = site
    if (meaning === 'date' || meaning === 'date-time') {
      const moment = new Date(dice.between(0, 4e9) * 1000).toISOString()
      return meaning === 'date' ? moment.slice(0, 10) : `${moment.slice(0, 19)}Z`
    }
    if (site.schema.format !== undefined) return undefined
    let text = ''
    for (let left = dice.between(1, dice.chance(0.9) ? 4 : 40); left > 0; left--)
      text += dice.pick(this.#fragments)
    return framed(site, this.#workshop.policy.scratch, text)
  }
}

function randomNumber(site: Site, dice: Dice): number {
  const { least, most } = rangeOf(site)
  const size = 10 ** dice.between(0, dice.chance(0.9) ? 3 : 12)
  const wanted =
    most - least < 1e9 ? least + dice.fraction() * (most - least) : (dice.fraction() * 1.25 - 0.25) * size
  const precision = 10 ** dice.between(0, 3)
  return nearest(site, Math.round(wanted * precision) / precision)
}
