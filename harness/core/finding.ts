import type { Call } from './call.ts'
import type { Path } from './json.ts'

/** An error is a defect that a reproduction shows. A doubt is a warning. */
export type Severity = 'error' | 'warning'

/** What `skillgate explain` and the reference of codes say about a kind of finding. */
export interface CodeInfo {
  severity: Severity
  title: string
  /** What it means and why it hurts. */
  meaning: string
  /** How to fix it: a finding's hint, unless the finding brings its own. */
  fix: string
}

/** A call that creates something. Made again, it may return other ids, which then take the place of these. */
export interface EarlierCall extends Call {
  yields?: { key: string; value: string | number; path?: Path }[]
}

export interface Reproduction {
  /** Calls that must come first, in order. */
  before?: EarlierCall[]
  /** Calls that must be sent at once. */
  together?: Call[]
}

export interface Side {
  label: string
  text: string
}

/** A line of the library's source. In a report, `file` starts at the config's folder. */
export interface Location {
  file: string
  line: number
}

/** What a suite reports. Drafts with the same code, skill and place are one finding: the first of the gravest. */
export interface FindingDraft<Code extends string = string> {
  code: Code
  skill?: string
  /** Where in the schema, or on which platform. Part of the id, so it must not depend on the seed. */
  place?: string
  severity?: Severity
  /** What broke. */
  message: string
  hint?: string
  /** The smallest input; for a call, its arguments. */
  input?: unknown
  /** What came back. */
  observed?: string
  diff?: [Side, Side]
  reproduction?: Reproduction
  /** Where to look, if the suite knows better than the call's stack or the skill's declaration. */
  location?: Location
  /**
   * Equal for findings of one code that one fix would cure, whatever their skill. A draft gives any text that does
   * not depend on the seed, or leaves it to the engine. In a report it is an id.
   */
  cause?: string
  /** Places under which an earlier release reported this defect, so that its stored acceptances keep matching. */
  formerPlaces?: string[]
}

export interface Finding extends FindingDraft {
  id: string
  suite: string
  severity: Severity
  hint: string
  replay?: string
  /** Set when the accepted-findings file covers it, so that it does not fail the gate. */
  accepted?: { reason: string; expires?: string }
}

export function failsGate({ severity, accepted }: Finding, strict: boolean): boolean {
  return !accepted && (strict || severity === 'error')
}
