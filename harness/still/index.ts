import { copyFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { packageFile } from '../system/files.ts'

/** What the library's clock and random numbers do during one call. */
export interface Moment {
  /** Milliseconds since 1970. */
  time: number
  /** How many milliseconds each reading of the clock adds, so that no two are equal. */
  tick: number
  /** How many milliseconds each reading of a stopwatch adds, which shows where an answer holds a duration. */
  drag: number
  seed: number
}

/** Holds the clock and the random numbers of Node and Python processes still. */
export interface Stillness {
  /** The variables that make a process obey, given those of the config. */
  environment(base: NodeJS.ProcessEnv): Record<string, string>
  /** Takes effect before it returns. */
  set(moment: Moment): void
}

/** The preloads read a file of this length whenever they are asked the time, and start over when it has changed. */
const recordLength = 64

/** `folder` must be one that the library can read. */
export function holdStill(folder: string): Stillness {
  const file = join(folder, 'moment')
  const option = `--require ${JSON.stringify(packageFile('dist/harness/still/preload.cjs'))}`
  let serial = 0
  writeFileSync(file, '')
  // Python caches bytecode beside what it imports, which must not be in our package.
  copyFileSync(packageFile('harness/still/skillgate_still.py'), join(folder, 'skillgate_still.py'))
  return {
    environment: ({ NODE_OPTIONS, PYTHONPATH }) => ({
      SKILLGATE_STILL: file,
      NODE_OPTIONS: [option, NODE_OPTIONS].filter(Boolean).join(' '),
      PYTHONPATH: [folder, PYTHONPATH].filter(Boolean).join(delimiter),
    }),
    set: ({ time, tick, drag, seed }) =>
      writeFileSync(file, [time, tick, drag, seed, ++serial].join(' ').padEnd(recordLength), { flag: 'r+' }),
  }
}
