/** What skillgate tells users.ts, in the file that PLAN names. */
export interface Plan {
  /** The address of the front, which turns each request into the next call of the mix. */
  front: string
  scenarios: Scenario[]
  /** With these, k6 gives the verdict itself, as it must on a cluster. */
  thresholds?: Record<string, string[]>
}

/** Virtual users who all go through one platform, or straight to the library. */
export interface Scenario {
  name: string
  users: number
  /** Requests a second. Without it, each user sends again as soon as the answer is in. */
  rate?: number
  durationMs: number
  /** How long an answer may take before k6 gives up on it. */
  timeoutMs: number
}

/** The front's answer lists the calls that the request led to. A case may have several. */
export type FrontAnswer = [skill: string, succeeded: boolean, durationMs: number][]

/** What k6 saw for itself, written to the file that SUMMARY names. */
export interface Summary {
  requests: number
  /** Requests that never got an answer from the front. */
  unanswered: number
  /** Requests that were due at a constant rate, but had no free user to send them. */
  dropped: number
}
