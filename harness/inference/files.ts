import { homedir, tmpdir } from 'node:os'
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
