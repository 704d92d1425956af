import { mkdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'

/** A lock is held while a few files are written, so an older one was left by a process that was killed. */
const abandonedMs = 20_000
const pauseMs = 20

/** Runs `work` while no other skillgate writes to the folder. It blocks, so that it also works while the process exits. */
export function withFolderLock<Result>(folder: string, work: () => Result): Result {
  const lock = join(folder, '.skillgate-lock')
  // With `recursive`, only the process that really makes the folder is told its path.
  while (mkdirSync(lock, { recursive: true }) === undefined) {
    const since = statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()
    if (Math.abs(Date.now() - since) > abandonedMs) rmSync(lock, { recursive: true, force: true })
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pauseMs)
  }
  try {
    return work()
  } finally {
    rmSync(lock, { recursive: true, force: true })
  }
}
