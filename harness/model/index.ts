import type { Model } from '../core/model.ts'
import type { Settings } from '../core/settings/index.ts'
import type { Secrets } from '../core/suite.ts'

/** Called at most once in a run, and only when `judge` is configured. */
export async function openModel(_settings: Settings, _secrets: Secrets): Promise<Model | undefined> {
  return undefined
}
