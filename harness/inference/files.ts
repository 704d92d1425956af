import { homedir, tmpdir } from 'node:os'
import { basename } from 'node:path'
import type { Call } from '../core/call.ts'
import type { FileChange } from '../core/effects.ts'
import type { SuiteContext } from '../core/suite.ts'
import { isDatabase, isIncidental } from '../lexicon/files.ts'

type Context = Pick<SuiteContext, 'effects' | 'launcher'>

/** The files of data that differ once `work` has run. Folders, logs and caches are left out. */
export async function watchDataFiles<Result>(
  { effects, launcher }: Context,
  work: () => Promise<Result>,
): Promise<{ result: Result; files: FileChange[] }> {
  const { result, files } = await effects.watch(work)
  const isData = ({ path, change }: FileChange): boolean =>
    (isDatabase(path) || !isIncidental(path, launcher.scratch, launcher.root, homedir(), tmpdir())) &&
    (change === 'deleted' || effects.read(path) !== undefined)
  return { result, files: files.filter(isData) }
}

/** Whether one of the call's arguments is the file's path or name. */
export function names({ args }: Call, { path }: FileChange): boolean {
  return JSON.stringify(args).includes(`${basename(path)}"`)
}
