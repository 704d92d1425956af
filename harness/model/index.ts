import type { Model } from '../core/model.ts'
import type { Settings } from '../core/settings/index.ts'
import type { Secrets } from '../core/suite.ts'

/** Called at most once in a run. Nothing is loaded or contacted unless `judge` is configured. */
export async function openModel(
  { judge, root }: Pick<Settings, 'judge' | 'root'>,
  secrets: Secrets,
): Promise<Model | undefined> {
  if (!judge) return undefined
  const { createModel } = await import('./model.ts')
  return createModel(judge, root, secrets)
}
