import { CharSet, type Concatenation, DFA, type Element, JS, NFA, type NoParent, visitAst, Words } from 'refa'
import { compilePattern } from '../../../harness/schema/reading/patterns.ts'
import { type Solution, doubt, found, none, type Sizes } from './claim.ts'

const maxCharacter = 0x10ffff
const options = { maxCharacter }
const maxStates = 5000
const maxVisits = 2_000_000
const surrogates = { min: 0xd800, max: 0xdfff }
const characters = CharSet.all(maxCharacter).without(surrogates)

interface TextQuery extends Sizes {
  matching: string[]
  avoiding: string[]
  excluded: string[]
}

/**
 * The shortest text that meets a query, or the proof that none does. A pattern that no automaton expresses, as
 * with a back-reference, is left out: a proof still holds then, but a text must be tested against it.
 */
export function findText({ matching, avoiding, excluded, ...sizes }: TextQuery): Solution {
  const texts = withinLimits(() => {
    const unwanted = [
      ...automataOf(avoiding),
      DFA.fromWords(excluded.map(Words.fromStringToUnicode), options),
    ]
    return [...automataOf(matching), ...unwanted.map(complement)].reduce((one, other) => {
      const both = DFA.fromIntersection(one, other, new DFA.LimitedNodeFactory(maxStates * 4))
      both.removeUnreachable()
      return both
    })
  })
  return texts ? shortestIn(texts, sizes) : doubt
}

/** refa throws on an automaton that grows too large, and on what is not regular. */
function withinLimits(build: () => DFA): DFA | undefined {
  try {
    return build()
  } catch {
    return undefined
  }
}

function shortestIn(texts: DFA, { least, most }: Sizes): Solution {
  interface Trail {
    character: number
    before?: Trail
  }
  const exits = new Map([...texts.nodes()].map((node) => [node, exitsOf(node)]))
  // A longer text would pass through some state twice beyond `least`, and could be cut short.
  const longest = Math.min(most, least + exits.size)
  let layer = new Map<DFA.Node, Trail | undefined>([[texts.initial, undefined]])
  for (let length = 0, visits = 0; length <= longest && layer.size > 0; length++) {
    if ((visits += layer.size) > maxVisits) return doubt
    const next: typeof layer = new Map()
    for (const [node, trail] of layer) {
      if (length >= least && texts.finals.has(node)) {
        const text: string[] = []
        for (let at = trail; at; at = at.before) text.push(String.fromCodePoint(at.character))
        return found(text.reverse().join(''))
      }
      for (const [to, character] of exits.get(node)!)
        if (!next.has(to)) next.set(to, { character, before: trail })
    }
    layer = next
  }
  return none
}

/** Each next state with a readable character that leads to it, letters and digits first. */
function exitsOf(node: DFA.Node): [DFA.Node, number][] {
  const oddness = (character: number): number => Number(!/[a-z\d]/i.test(String.fromCodePoint(character)))
  return [...node.out.invert(maxCharacter)]
    .flatMap(([to, set]): [DFA.Node, number][] => {
      const character = Words.pickMostReadableCharacter(set.intersect(characters))
      return character === undefined ? [] : [[to, character]]
    })
    .sort(([, one], [, other]) => oddness(one) - oddness(other))
}

const automata = new Map<string, DFA | undefined>()

function automataOf(patterns: string[]): DFA[] {
  return patterns.flatMap((source) => {
    if (!automata.has(source))
      automata.set(
        source,
        withinLimits(() => automatonOf(source)),
      )
    return automata.get(source) ?? []
  })
}

function automatonOf(source: string): DFA {
  const { expression } = JS.Parser.fromLiteral(compilePattern(source).expression).parse({
    backreferences: 'throw',
    maxNodes: maxStates,
  })
  visitAst(expression, {
    // Outside Unicode mode, a class that takes surrogates takes the characters that they encode.
    onCharacterClassEnter(node) {
      if (node.characters.maximum === maxCharacter) return
      const astral = node.characters.has(surrogates.min) ? [{ min: 0x10000, max: maxCharacter }] : []
      node.characters = node.characters.resize(maxCharacter).union(astral)
    },
  })
  return determinise(anywhere(expression.alternatives, NFA.all(options)))
}

type Alternatives = readonly NoParent<Concatenation>[]
type Part = NoParent<Element>

/** The texts in which one of the alternatives starts at some point, followed by `rest`. */
function anywhere(alternatives: Alternatives, rest: NFA): NFA {
  return unionOf(alternatives, (parts) => {
    const [first, ...others] = parts
    if (first?.type === 'Alternation') return anywhere(first.alternatives, sequence(others, rest))
    if (first && isStart(first)) return sequence(others, rest)
    const texts = sequence(parts, rest)
    texts.prepend(NFA.all(options))
    return texts
  })
}

/** refa reads `^` as "no character comes before". */
function isStart(part: Part): boolean {
  if (part.type !== 'Assertion' || part.kind !== 'behind' || !part.negate) return false
  const inner = part.alternatives.flatMap(({ elements }) => elements)
  return inner.length === 1 && inner[0]?.type === 'CharacterClass' && inner[0].characters.isAll
}

/** Built from the right, because a lookahead, `$` included, is a condition on all that follows it. */
function sequence(parts: readonly Part[], rest: NFA): NFA {
  return parts.reduceRight((after, part) => {
    if (part.type === 'Alternation') return unionOf(part.alternatives, (inner) => sequence(inner, after))
    if (part.type === 'Assertion' && part.kind === 'ahead') {
      const ahead = unionOf(part.alternatives, (inner) => sequence(inner, NFA.all(options)))
      return NFA.fromIntersection(after, part.negate ? NFA.fromFA(complement(determinise(ahead))) : ahead)
    }
    after.prepend(
      NFA.fromRegex(part, options, { assertions: 'throw' }, new NFA.LimitedNodeFactory(maxStates)),
    )
    return after
  }, rest.copy())
}

function unionOf(alternatives: Alternatives, build: (parts: readonly Part[]) => NFA): NFA {
  const union = NFA.empty(options)
  for (const { elements } of alternatives) union.union(build(elements))
  return NFA.fromFA(determinise(union))
}

function determinise(texts: NFA): DFA {
  const automaton = DFA.fromFA(texts, new DFA.LimitedNodeFactory(maxStates))
  automaton.minimize()
  return automaton
}

function complement(texts: DFA): DFA {
  const others = texts.copy()
  others.complement()
  return others
}
