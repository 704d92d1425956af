import { createRequire } from 'node:module'
import type * as FastCheck from 'fast-check'
import { compilePattern, matches } from '../reading/patterns.ts'

const longestRepetition = 5000
const samplesByPattern = new Map<string, string[]>()

/** Some strings that match a pattern, the tamest first. The same in every run. Empty when none is found. */
export function stringsMatching(pattern: string): string[] {
  let samples = samplesByPattern.get(pattern)
  if (!samples) {
    const oddness = (text: string): number => (text === '' ? Infinity : text.replace(/[a-z0-9]/gi, '').length)
    const drawn = draw(pattern)
    const tamed = drawn.map((text) => text.replace(/[^\w.@:/ -]/gu, 'q'))
    samples = [...new Set([...tamed, ...drawn])]
      .filter((text) => matches(pattern, text))
      .sort((one, other) => oddness(one) - oddness(other))
    samplesByPattern.set(pattern, samples)
  }
  return samples
}

function draw(pattern: string): string[] {
  const counts = [...pattern.matchAll(/\{(\d+)/g)].map(([, count]) => Math.max(1, Number(count)))
  const nests = /\}[^(]*\)\{/.test(pattern)
  const length = counts.reduce((total, count) => (nests ? total * count : Math.max(total, count)), 1)
  if (length > longestRepetition) return []
  // Loaded here, since most skills have no pattern that an ordinary value fails.
  const { sample, stringMatching } = createRequire(import.meta.url)('fast-check') as typeof FastCheck
  try {
    const { source, unicode } = compilePattern(pattern).expression
    const expression = new RegExp(`^(?:${withoutAssertions(source)})$`, unicode ? 'u' : '')
    const sizes = /\)[*+]/.test(source) ? (['xsmall'] as const) : (['xsmall', 'small'] as const)
    return sizes.flatMap((size) =>
      sample(stringMatching(expression, { size }), { seed: 1, numRuns: 24, unbiased: true }),
    )
  } catch {
    // fast-check does not write back-references.
    return []
  }
}

/** fast-check writes no lookaround or word boundary. What is drawn without them is tested with them. */
function withoutAssertions(source: string): string {
  let kept = ''
  let skippedDepth = 0
  for (const [token] of source.matchAll(/\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]|./gs)) {
    if (skippedDepth > 0) skippedDepth += token.startsWith('(') ? 1 : token === ')' ? -1 : 0
    else if (token.startsWith('(?')) skippedDepth = 1
    else if (!['^', '$', '\\b', '\\B'].includes(token)) kept += token
  }
  return kept
}
