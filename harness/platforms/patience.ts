import type { Call } from '../core/call.ts'
import type { Library } from '../core/library.ts'
import type { Settings } from '../core/settings/index.ts'

/** The time that Discord and Slack give an app to acknowledge a request. */
export const acknowledgeWithinMs = 3000

/** How long a platform may take over a call: the skill's deadline, and time to get there and back. */
export function patienceFor(library: Library, { timeout }: Settings, call: Call): number {
  const skill = library.skill(call.skill)
  return Math.max(timeout, skill ? library.deadlineMs(skill) : 0) + acknowledgeWithinMs
}
