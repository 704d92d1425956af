import { createHash } from 'node:crypto'
import type { SequenceStep } from '../../harness/core/sequence.ts'
import type { Skill } from '../../harness/core/skill.ts'

/** `failed` is a refusal that MCP marks as a success. `unanswered` got a made-up answer from an upstream. */
export type Ending =
  | 'ok'
  | 'refused'
  | 'failed'
  | 'threw'
  | 'unanswered'
  | 'crashed'
  | 'timed-out'
  | 'withheld'

/** What one call did. In a snapshot it is a pattern, in which what varies by itself is masked. */
export interface Behaviour {
  outcome: Ending | 'varies'
  answer?: unknown
  /** What a model reads, where that is not just the answer. */
  text?: unknown
  /** How JSON is written, since a model reads it as text. A sequence notes it once for each kind of answer. */
  layout?: unknown
  requests?: unknown
  /** By path, what changed in each file. */
  files?: unknown
}

/** A step with no result only sets up the state, and must succeed. */
export interface RecordedStep extends SequenceStep {
  result?: Behaviour
}

export interface RecordedSequence {
  /** The digest of the user's case that it plays. */
  case?: string
  steps: RecordedStep[]
  /** Calls that change nothing, each made on the state that `steps` leave. */
  reads?: RecordedStep[]
  /** Files that change in no fixed step, as when they are saved on a timer. */
  unsteadyFiles?: string[]
}

/** The recorded behaviour of one skill, or of a parser. */
export interface Snapshot {
  skill: string
  /** The digest of its input schema, to tell when there are new inputs to try. */
  schema: string
  sequences: RecordedSequence[]
}

export const digest = (value: unknown): string =>
  createHash('sha256')
    .update(JSON.stringify(value) ?? '')
    .digest('hex')
    .slice(0, 10)

export const schemaDigest = (skill: Skill | undefined): string => digest(skill?.inputSchema)

export const stepsOf = ({ steps, reads = [] }: RecordedSequence): RecordedStep[] => [...steps, ...reads]

export const sequencesOf = (snapshots: readonly Snapshot[]): RecordedSequence[] =>
  snapshots.flatMap(({ sequences }) => sequences)

/** The sequence with `all` in the place of its steps and reads. */
export function withSteps(sequence: RecordedSequence, all: RecordedStep[]): RecordedSequence {
  const { length } = sequence.steps
  return { ...sequence, steps: all.slice(0, length), ...(sequence.reads && { reads: all.slice(length) }) }
}

/** A parser stands in a snapshot as a skill of this name, whose arguments are those of its request. */
export const parserNames = { 'parse()': 'parse', 'parseArguments()': 'parseArguments' } as const
/** Reads the MCP resource at `uri`, or lists them all. */
export const resources = 'resources()'
/** Starts the library again, with the files that it wrote. */
export const restart = 'restart()'

export const blocksStore = ({ files = [] }: SequenceStep): boolean => files.some(({ replaces }) => replaces)

/** Reads a skill's hints, defaults and bounds, gets an MCP prompt, or reads the resource that a template of URIs names. */
export const nameOf = (kind: 'declaration' | 'prompt' | 'resource', subject: string): string =>
  `${kind}(${subject})`

/** For a step that calls no skill. */
export const partsOfName = (name: string): [kind: string, subject: string] | undefined =>
  /^(parse|parseArguments|restart|resources?|prompt|declaration)\((.*)\)$/s.exec(name)?.slice(1) as
    | [string, string]
    | undefined

export const isSkill = (name: string): boolean => !partsOfName(name)

export const parserOf = (name: string): 'parse' | 'parseArguments' | undefined =>
  isSkill(name) ? undefined : parserNames[name as keyof typeof parserNames]
