import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { groupBy } from '../../harness/evidence/groups.ts'
import { packageFile } from '../../harness/system/files.ts'
import type { Library } from './libraries.ts'
import { home, python } from './project.ts'

export interface Mutant {
  /** The same for as long as the library's version and the tool's are. */
  id: string
  file: string
  line: number
  column: number
  source(): string
}

interface StrykerMutant {
  id: string
  mutatorName: string
  replacement: string
  location: Record<'start' | 'end', { line: number; column: number }>
}

async function strykerMutants(folder: string, file: string): Promise<Mutant[]> {
  const { Instrumenter } = await import(
    join(home, 'node_modules/@stryker-mutator/instrumenter/dist/src/index.js')
  )
  const content = readFileSync(join(folder, file), 'utf8')
  const silent = new Proxy({}, { get: () => () => false })
  const options = { plugins: null, excludedMutations: [], ignorers: [] }
  const { mutants } = await new Instrumenter(silent).instrument(
    [{ name: file, content, mutate: true }],
    options,
  )
  const lines = content.split('\n')
  const offsetOf = ({ line, column }: { line: number; column: number }): number =>
    lines.slice(0, line).reduce((sum, { length }) => sum + length + 1, column)
  return (mutants as StrykerMutant[]).map(({ id, mutatorName, replacement, location: { start, end } }) => {
    // Stryker swaps a node of the tree, so what it prints lacks the brackets that precedence may ask for.
    const text = mutatorName === 'LogicalOperator' ? `(${replacement})` : replacement
    return {
      id: `${file}:${start.line + 1} ${mutatorName} ${id}`,
      file,
      line: start.line + 1,
      column: start.column,
      source: () => content.slice(0, offsetOf(start)) + text + content.slice(offsetOf(end)),
    }
  })
}

function cosmicRayMutants(folder: string, file: string): Mutant[] {
  const ask = <Answer>(...args: string[]): Answer =>
    JSON.parse(
      execFileSync(python(), [packageFile('bench/mutation/mutants.py'), join(folder, file), ...args], {
        encoding: 'utf8',
      }),
    )
  return ask<{ operator: string; nth: number; line: number; column: number }[]>().map(
    ({ operator, nth, line, column }) => ({
      id: `${file}:${line} ${operator.replace('core/', '')} ${nth}`,
      file,
      line,
      column,
      source: () => ask<string>(operator, String(nth)),
    }),
  )
}

/**
 * `count` mutants of the handlers, in an order that the seed decides. Each place gives one, as cosmic-ray has eleven
 * for every arithmetic operator, most of which only raise a TypeError.
 */
export async function sampleMutants(
  library: Library,
  folder: string,
  seed: number,
  count: number,
): Promise<Mutant[]> {
  const all: Mutant[] = []
  for (const [file, ranges] of Object.entries(library.handlers)) {
    const mutants = library.module ? cosmicRayMutants(folder, file) : await strykerMutants(folder, file)
    all.push(...mutants.filter(({ line }) => ranges.some(([first, last]) => line >= first && line <= last)))
  }
  const rankOf = (text: string): string => createHash('sha1').update(`${seed} ${text}`).digest('hex')
  const byPlace = groupBy(
    all.sort((a, b) => rankOf(a.id).localeCompare(rankOf(b.id))),
    ({ file, line, column }) => `${file}:${line}:${column}`,
  )
  return [...byPlace]
    .sort(([a], [b]) => rankOf(a).localeCompare(rankOf(b)))
    .slice(0, count)
    .map(([, [mutant]]) => mutant!)
}
