const mostSteps = 2_000_000
const lengths = [1_000_000, 1000, 100, 40]

/** An escape, a class, the opening of a group, or any one character, with the quantifier that follows it. */
const token =
  /(\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:<?[=!]|<\w+>|\w*:))?|[^])([?*+]|\{\d+(?:,\d*)?\})?\??/g

/** In how many ways a part that can match in `ways` ways can match when it is repeated. */
function repeated(ways: number, quantifier: string, length: number): number {
  const [least = 1, most = least] =
    { '': [1], '?': [0, 1], '*': [0, Infinity], '+': [1, Infinity] }[quantifier] ??
    quantifier
      .slice(1, -1)
      .split(',')
      .map((bound) => Number(bound || Infinity))
  const counts = Math.min(most - least, length) + 1
  return ways === 1 ? counts : counts * ways ** Math.min(most, least + length)
}

/** An upper bound on the steps of a backtracking search: alternatives add up, and parts in a row multiply. */
function stepsAtMost(source: string, length: number): number {
  let group = { earlier: 0, current: 1 }
  const outer: (typeof group)[] = []
  for (const [, atom = '', quantifier = ''] of source.matchAll(token)) {
    if (atom.startsWith('(')) {
      outer.push(group)
      group = { earlier: 0, current: 1 }
    } else if (atom === '|') {
      group = { earlier: group.earlier + group.current, current: 1 }
    } else {
      const ways = atom === ')' ? group.earlier + group.current : 1
      if (atom === ')') group = outer.pop() ?? group
      group.current *= repeated(ways, quantifier, length)
    }
  }
  const starts = source.startsWith('^') && group.earlier === 0 ? 1 : length
  return starts * (group.earlier + group.current)
}

/** The length up to which a match is sure to be quick. A deadline costs more than most matches, so it is kept for the rest. */
export function longestQuickText(source: string): number {
  return lengths.find((length) => stepsAtMost(source, length) <= mostSteps) ?? 0
}
