import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { diffLines } from 'diff'
import { groupBy } from '../../harness/evidence/groups.ts'
import { packageFile } from '../../harness/system/files.ts'
import type { Library } from './libraries.ts'
import { home, python } from './project.ts'

interface Place {
  /** The same for as long as the library's version and the tool's are. */
  id: string
  file: string
  line: number
  column: number
  /** From Stryker, the mutated source. From cosmic-ray, the name by which to ask for it. */
  recipe: string
}

export interface Mutant extends Place {
  change: string
  /** Puts the mutant in the library's place for the time of `work`. */
  during<Result>(work: () => Result | Promise<Result>): Promise<Result>
}

interface StrykerMutant {
  id: string
  mutatorName: string
  replacement: string
  location: Record<'start' | 'end', { line: number; column: number }>
}

async function strykerMutants(folder: string, file: string): Promise<Place[]> {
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
      recipe: content.slice(0, offsetOf(start)) + text + content.slice(offsetOf(end)),
    }
  })
}

function askCosmicRay<Answer>(path: string, ...recipes: string[]): Answer {
  const args = [packageFile('bench/mutation/mutants.py'), path, ...recipes]
  return JSON.parse(execFileSync(python(), args, { encoding: 'utf8', maxBuffer: 1 << 26 }))
}

const cosmicRayMutants = (folder: string, file: string): Place[] =>
  askCosmicRay<{ operator: string; nth: number; line: number; column: number }[]>(join(folder, file)).map(
    ({ operator, nth, line, column }) => ({
      id: `${file}:${line} ${operator.replace('core/', '')} ${nth}`,
      file,
      line,
      column,
      recipe: `${operator}:${nth}`,
    }),
  )

let written = 0

function mutantOf(place: Place, path: string, mutated: string): Mutant {
  const original = readFileSync(path, 'utf8')
  const change = diffLines(original, mutated, { stripTrailingCr: true })
    .filter(({ added, removed }) => added || removed)
    .map(({ added, value }) => `${added ? '+' : '-'} ${value.trim().replace(/\s+/g, ' ').slice(0, 160)}`)
    .join('  ')
  async function during<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    writeFileSync(path, mutated)
    // Python trusts its cached bytecode for a file of the same size and second.
    utimesSync(path, new Date(), statSync(path).mtimeMs / 1000 - 60 * ++written)
    try {
      return await work()
    } finally {
      writeFileSync(path, original)
    }
  }
  return { ...place, change, during }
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
  const all: Place[] = []
  for (const [file, ranges] of Object.entries(library.handlers)) {
    const mutants = library.module ? cosmicRayMutants(folder, file) : await strykerMutants(folder, file)
    all.push(...mutants.filter(({ line }) => ranges.some(([first, last]) => line >= first && line <= last)))
  }
  const rankOf = (text: string): string => createHash('sha1').update(`${seed} ${text}`).digest('hex')
  const byPlace = groupBy(
    all.sort((a, b) => rankOf(a.id).localeCompare(rankOf(b.id))),
    ({ file, line, column }) => `${file}:${line}:${column}`,
  )
  const drawn = [...byPlace]
    .sort(([a], [b]) => rankOf(a).localeCompare(rankOf(b)))
    .slice(0, count)
    .map(([, [place]]) => place!)
  return [...groupBy(drawn, ({ file }) => join(folder, file))].flatMap(([path, places]) => {
    const recipes = places.map(({ recipe }) => recipe)
    const sources = library.module ? askCosmicRay<string[]>(path, ...recipes) : recipes
    return places.map((place, at) => mutantOf(place, path, sources[at]!))
  })
}
