import { relative } from 'node:path'
import type { CodePoint, CoverageTotals, CoveredFile, Decision } from '../core/coverage.ts'
import { outlineJavaScript, rangeReader } from './javascript.ts'
import type { Description, Outline, ScriptHits } from './protocol.ts'

interface FileRecord {
  lines: Map<number, CodePoint>
  decisions: Map<string, Decision>
}

/** Turns what a script's preload reports into the points that ran. */
type Reader = (hits: ScriptHits) => CodePoint[]

function kept<Key, Value>(map: Map<Key, Value>, key: Key, make: () => Value): Value {
  if (!map.has(key)) map.set(key, make())
  return map.get(key)!
}

/** The lines and branches of the code under one root, and which of them have run, across all its processes. */
export class CoverageMap {
  /** What ran during each skill's calls. */
  readonly bySkill = new Map<string, Set<string>>()
  readonly #root: string
  readonly #files = new Map<string, FileRecord>()
  readonly #readers = new Map<string, Reader>()

  constructor(root: string) {
    this.#root = root
  }

  /** `describe` is asked once for each version of a file. */
  async record(hits: ScriptHits, describe: () => Promise<Description | undefined>): Promise<CodePoint[]> {
    const key = `${hits.version} ${hits.file}`
    if (!this.#readers.has(key)) {
      const description = await describe()
      if (!description) return []
      this.#readers.set(key, this.#readerOf(hits.file, description))
    }
    const points = this.#readers.get(key)!(hits)
    for (const point of points) point.covered = true
    return points
  }

  attribute(skill: string, points: readonly CodePoint[]): void {
    const ran = kept(this.bySkill, skill, () => new Set())
    for (const { id, routine } of points) if (routine) ran.add(id)
  }

  files(): CoveredFile[] {
    return [...this.#files.keys()].sort().map((file) => {
      const { lines, decisions } = this.#files.get(file)!
      const byLine = (one: { line: number }, other: { line: number }): number => one.line - other.line
      return {
        file,
        lines: [...lines.values()].sort(byLine),
        decisions: [...decisions.values()].sort(byLine),
      }
    })
  }

  #readerOf(script: string, description: Description): Reader {
    if ('outline' in description) {
      const points = this.#pointsOf(script, description.outline)
      return ({ probes = [] }) => probes.flatMap((index) => points[index] ?? [])
    }
    const outline = outlineJavaScript(description.source, description.map)
    const points = this.#pointsOf(script, outline)
    const read = rangeReader(outline.probes)
    return ({ ranges = [] }) => read(ranges).map((index) => points[index]!)
  }

  /** A file that is loaded twice, or bundled into two scripts, has one set of points. */
  #pointsOf(script: string, { probes, decisions }: Outline): CodePoint[] {
    const names = new Map<string, string>()
    const armsSeen = new Map<number, number>()
    const atPlace = new Map<string, number>()
    const keys = decisions.map(({ file, line, column }) => {
      const nth = kept(atPlace, `${file}:${line}:${column}`, () => 0)
      atPlace.set(`${file}:${line}:${column}`, nth + 1)
      return `${line}:${column}:${nth}`
    })
    return probes.map(
      ({ file: path = script, line, decision: index, uncounted, constants, ...probe }, at) => {
        const file = kept(names, path, () => relative(this.#root, path))
        const record = kept(this.#files, file, () => ({ lines: new Map(), decisions: new Map() }))
        const routine = probe.routine === undefined ? undefined : `${file}:${probe.routine}`
        if (index === undefined && uncounted)
          return { id: `edge:${file}:${at}`, line, covered: false, routine }
        if (index === undefined) {
          const point = kept(record.lines, line, (): CodePoint => ({
            id: `${file}:${line}`,
            line,
            covered: false,
            routine,
          }))
          // A minified file has all its literals on one line.
          if (constants && (point.constants?.length ?? 0) < 200)
            point.constants = [...(point.constants ?? []), ...constants]
          return point
        }
        const decision = kept(record.decisions, keys[index]!, () => ({
          file,
          line,
          branches: [],
          clues: decisions[index]!,
        }))
        const arm = armsSeen.get(index) ?? 0
        armsSeen.set(index, arm + 1)
        const point = { id: `${file}:${keys[index]}:${arm}`, line, covered: false, routine }
        return uncounted ? point : (decision.branches[arm] ??= { ...point, decision })
      },
    )
  }
}

/** `undefined` when no code was measured. */
export function totalsOf(files: readonly CoveredFile[]): CoverageTotals | undefined {
  const tally = (points: CodePoint[]): CoverageTotals['lines'] => ({
    covered: points.filter(({ covered }) => covered).length,
    total: points.length,
  })
  if (files.length === 0) return undefined
  return {
    branches: tally(files.flatMap(({ decisions }) => decisions.flatMap(({ branches }) => branches))),
    lines: tally(files.flatMap(({ lines }) => lines)),
  }
}
