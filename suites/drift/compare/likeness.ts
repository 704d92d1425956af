import { sortedJson } from '../sorted-json.ts'
import { partsOf, type Rule } from './rule.ts'

/** The members that say where a rule came from, or hold its parts. */
const notDemands = new Set('id keyword declares rules rule names condition met unmet'.split(' '))

/** Tells rules that are built alike, through references and cycles. They must not change while it is in use. */
export class Likeness {
  readonly #answers = new Map<string, boolean>()
  readonly #labels = new Map<Rule, string>()

  same(one: Rule, other: Rule): boolean {
    const assumed = new Set<string>()
    const answer = this.#compare(one, other, assumed)
    if (answer) for (const pair of assumed) this.#answers.set(pair, true)
    return answer
  }

  #compare(first: Rule, second: Rule, assumed: Set<string>): boolean {
    const [one, other] = [unwrap(first), unwrap(second)]
    if (one.kind !== other.kind || this.#label(one) !== this.#label(other)) return false
    const pair = `${one.id} ${other.id}`
    const known = assumed.has(pair) || this.#answers.get(pair)
    if (known !== undefined) return known
    assumed.add(pair)
    const [parts, counterparts] = [partsOf(one), partsOf(other)]
    const answer =
      parts.length === counterparts.length &&
      parts.every((part, at) => this.#compare(part, counterparts[at]!, assumed))
    if (!answer) this.#answers.set(pair, false)
    return answer
  }

  #label(rule: Rule): string {
    let label = this.#labels.get(rule)
    if (label === undefined) {
      label = sortedJson(Object.entries(rule).filter(([key]) => !notDemands.has(key)))
      this.#labels.set(rule, label)
    }
    return label
  }
}

function unwrap(rule: Rule): Rule {
  return rule.kind === 'all' && rule.rules.length === 1 ? unwrap(rule.rules[0]!) : rule
}
