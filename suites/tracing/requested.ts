import type { Settings } from '../../harness/core/settings/index.ts'

/** Whether the user says that skills are traced. `--all` does not. */
export function isRequested({ suites, tracing }: Settings): boolean {
  return suites?.includes('tracing') === true || tracing.attributes !== undefined
}
