import type { Call, Exchange } from './call.ts'
import type { Path } from './json.ts'

/** Where a value stands in a text: behind the `nth` occurrence of `after`, from 0, and up to `until` or the end. */
export interface TextSpan {
  after: string
  nth: number
  until: string
}

/** Where a value stands in an answer or a refusal. JSON that sits in a string is entered like any other. */
export interface Locator {
  path: Path
  span?: TextSpan
}

/** An argument that comes from an earlier answer, so that it follows when ids come out otherwise. */
export interface Reference extends Locator {
  /** The argument. */
  at: Path
  /** The piece of that argument's text which is replaced. By default, all of it. */
  part?: string
  /** The index of the earlier step. */
  step: number
  /** As a case writes it: the value keeps its type, and JSON that sits in a string is not entered. */
  verbatim?: true
}

/** A document inside `{scratch}` that a call needs. A path with no content is a folder. */
export interface SampleFile {
  path: string
  text?: string
  base64?: string
  /** A file that is at the path is taken away first. */
  replaces?: true
}

export interface SequenceStep extends Call {
  /** Written just before the step is sent. */
  files?: SampleFile[]
  /** `args` holds the values that these had last, so it can be validated and sent as it is. */
  references?: Reference[]
  /** Sent at once with the step before it. */
  parallel?: true
  /** Tells the step from the others once some have been dropped. */
  label?: number
}

/** Calls to make, in order, on a fresh state. It is plain JSON. */
export type Sequence = readonly SequenceStep[]

/** A step as it went: `call` has the references filled in. */
export interface StepResult extends Exchange {
  /** An earlier answer lacked what a reference points to, so the last known value was sent. */
  unresolved?: true
}
