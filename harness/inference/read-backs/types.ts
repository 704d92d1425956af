import type { Outcome } from '../../core/call.ts'
import type { EarlierCall } from '../../core/finding.ts'
import type { Field } from '../../core/inputs.ts'
import type { JsonObject, Path } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import type { SuiteContext } from '../../core/suite.ts'
import type { Markers } from './markers.ts'

export interface ReadBackContext extends Pick<SuiteContext, 'library' | 'knowledge' | 'inputs'> {
  markers: Markers
}

/** A write that is ready to be sent. */
export interface Draft {
  call: { skill: string; args: JsonObject }
  /** The marker that each marked field holds. */
  marks: Map<Field, string>
  /** The calls that made what it refers to. */
  before: EarlierCall[]
}

/** A call whose markers are still to be put in, or to be replaced. */
export type Base = Omit<Draft, 'marks'> & Partial<Draft>

export interface Write extends Draft {
  outcome: Outcome
}

/** Where in a write a value comes from: its arguments, in part if need be, or an id in its answer. */
type ValueSource =
  | { from: 'arguments'; path: Path; part?: 'day' | 'first-word' }
  | { from: 'id'; key: string }
  | { from: 'result'; path: Path }

export interface Binding {
  path: Path
  source: ValueSource
}

/** How to call a skill on what a write made. With no bindings, the call is the same for every write. */
export interface CallTemplate {
  skill: Skill
  args: JsonObject
  bindings: Binding[]
}

/** A read that shows a writer's markers. */
export interface View extends CallTemplate {
  /** The fields that it shows, each with how often it repeats a marker that it was given but did not find. */
  echoes: Map<Field, number>
}

export interface Writer {
  skill: Skill
  /** The fields that take a marker. */
  fields: Field[]
  /** Arguments that should succeed now, with whatever they refer to made anew. */
  base(): Promise<Base | undefined>
}

/** What is known about one writing skill. It has a pair if `views` is not empty. */
export interface Survey extends Writer {
  /** The reads that show what it wrote. */
  views: View[]
  /** Its first marked write, and the reads that were tried on it. */
  first: Write
  tried: CallTemplate[]
  /** The readers that the user says show it. */
  declared: Skill[]
}
