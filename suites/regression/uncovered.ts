import { existsSync, readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { digest } from './format.ts'
import type { Player } from './player.ts'

/** A line that no sequence ran, or with a branch that none took. */
export interface UncoveredLine {
  file: string
  line: number
  /** Of its text, so that it is known again when it has moved. */
  digest: string
}

/** Ask while the player's version is the one that runs. */
export function uncoveredLines({ context, covered }: Player): UncoveredLine[] {
  if (covered.size === 0) return []
  return context.coverage.files().flatMap(({ file, lines, decisions }) => {
    const path = resolve(context.launcher.root, file)
    const source = existsSync(path) ? readFileSync(path, 'utf8').split('\n') : []
    const missed = [...lines, ...decisions.flatMap(({ branches }) => branches)].filter(
      ({ id }) => !covered.has(id),
    )
    return [...new Set(missed.map(({ line }) => line))]
      .sort((a, b) => a - b)
      .map((line) => ({ file, line, digest: digest(source[line - 1]?.replace(/[\s'";,]/g, '')).slice(0, 6) }))
  })
}

export const digestsOf = (lines: readonly UncoveredLine[]): string[] =>
  [...new Set(lines.map((line) => line.digest))].sort()

export function newAmong(lines: readonly UncoveredLine[], known: readonly string[]): UncoveredLine[] {
  const old = new Set(known)
  return lines.filter((line) => !old.has(line.digest))
}
