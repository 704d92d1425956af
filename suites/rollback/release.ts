import type { Attempt } from '../../harness/releases/attempt.ts'

/** The way to the new version and back. */
export interface Release {
  /** The signal cuts it short. Nothing cuts a revert short but its deadline. */
  deploy(signal: AbortSignal): Promise<Attempt>
  revert(): Promise<Attempt>
}
