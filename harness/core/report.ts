import type { Outcome } from './call.ts'
import type { CoverageTotals } from './coverage.ts'
import type { Finding } from './finding.ts'
import type { JsonObject } from './json.ts'

export type Verdict = 'pass' | 'fail' | 'error'

/** What a suite shows beside its findings. Reporters render these without knowing the suite. */
export type Exhibit =
  | { kind: 'note'; text: string }
  | { kind: 'table'; title: string; columns: string[]; rows: (string | number)[][] }
  | {
      kind: 'chart'
      title: string
      unit: string
      series: { name: string; points: [seconds: number, value: number][] }[]
    }
  | {
      kind: 'timeline'
      title: string
      events: { label: string; startMs: number; durationMs: number; ok: boolean }[]
    }

/** Something that was not checked, and why. */
export interface Gap {
  skill?: string
  reason: string
}

export interface SuiteReport {
  name: string
  status: 'passed' | 'failed' | 'skipped' | 'errored'
  reason?: string
  cases: number
  durationMs: number
  /** Cases for each skill that the suite checked. */
  skills: Record<string, number>
  gaps: Gap[]
  exhibits: Exhibit[]
  /** The ids of accepted findings whose reproduction ran and passed. */
  fixed?: string[]
}

export interface SkillReport {
  name: string
  package?: string
  /** It may get generated calls. */
  allowed?: boolean
  calls: number
  succeeded: number
  /** Why it may not be called, or why no call to it got through. */
  notCalled?: string
  /** Set when only an `--allow` keeps it from being called. */
  needsAllow?: 'contained' | 'plain' | 'destructive'
  commonestRefusal?: string
  /** Of the functions that its calls entered. */
  coverage?: {
    branches: { covered: number; total: number }
    neverRun: { file: string; from: number; to: number }[]
  }
}

export interface Report {
  formatVersion: 1
  verdict: Verdict
  /** Why the gate could not do all that was asked. Any of these makes a run with no error exit 2. */
  problems: string[]
  /** Limits of this run that the reader should know, such as a guard that could not be enforced. */
  notes: string[]
  seed: number
  strict: boolean
  startedAt: string
  durationMs: number
  /** The target as the user named it. */
  target: string
  library?: { name?: string; version?: string }
  shard?: { index: number; count: number }
  /** What `replay` needs to start the same library again: `root` from the report's folder, the rest from `root`. */
  invocation: {
    root: string
    configFile?: string
    overrides: JsonObject
    /** The overrides with the values of their variables, headers and commands, encrypted for the user who ran it. */
    sealed?: string
  }
  coverage?: CoverageTotals
  suites: SuiteReport[]
  skills: SkillReport[]
  findings: Finding[]
}

export type GateEvent =
  | { kind: 'suite-started'; suite: string }
  | { kind: 'progress'; suite: string; text: string }
  /** Something to say at once and leave on the screen, such as an installation. */
  | { kind: 'notice'; text: string }
  | { kind: 'suite-finished'; report: SuiteReport }

/** One line of `--trace`. */
export interface TracedCall {
  suite: string
  skill: string
  args: unknown
  outcome: Outcome['kind']
  text: string
  durationMs: number
}
