import { mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, extname, resolve } from 'node:path'
import { forEachLeaf, valueAt, type JsonObject } from '../../core/json.ts'
import { sampleTable } from '../../schema/values/stock.ts'
import type { Attempt } from './attempt.ts'
import { liesInScratch } from '../../system/scratch.ts'

const sampleFiles: Record<string, string | Buffer> = {
  // One white pixel.
  '.png': Buffer.from(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg==',
    'base64',
  ),
  '.json': '{"name":"sample"}\n',
  '.csv': `${sampleTable}\n`,
}

/** Sample files and folders in `{scratch}`, for skills that need something to be at a path. */
export class Samples {
  readonly #scratch: string
  readonly #placed = new Set<string>()

  constructor(scratch: string) {
    this.#scratch = scratch
  }

  /** Puts a file, or a folder that holds one, at the path that the arguments give. */
  place(args: JsonObject, { path, kind }: NonNullable<Attempt['placed']>): void {
    const given = String(valueAt(args, path))
    const target = resolve(this.#scratch, given)
    if (target === this.#scratch || !liesInScratch(target)) return
    const file = kind === 'file' ? target : resolve(target, 'sample.txt')
    try {
      rmSync(target, { recursive: true, force: true })
      mkdirSync(dirname(file), { recursive: true })
      writeFileSync(file, sampleFiles[extname(file)] ?? 'Sample text\nwith two lines\n')
      if (kind === 'file') this.#placed.add(given)
    } catch {
      // Something else is in the way, so the attempt will fail and the next be tried.
    }
  }

  in(args: unknown): string[] {
    const paths: string[] = []
    forEachLeaf(args, (leaf) => {
      if (typeof leaf === 'string' && this.#placed.has(leaf)) paths.push(leaf)
    })
    return paths
  }
}
