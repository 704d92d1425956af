export type Constant = string | number

/** What a condition mentions, which hints at the input that would turn it. */
export interface Clues {
  /** Variables and properties. */
  names: string[]
  constants: Constant[]
  /** The sources of regular expressions. */
  patterns: string[]
}

/** A list stands for any collection, and `keys` for a mapping. Moments and spans of time are in seconds. */
export type Operand = Constant | Constant[] | { keys: Constant[] }

export const itemsOf = (operand: Operand): Constant[] =>
  Array.isArray(operand) ? operand : typeof operand === 'object' ? operand.keys : []

/** A test that the library's own code made, read as "left kind right". */
export interface Comparison {
  /** Tells its place in the code from every other. */
  site: number
  kind: 'equals' | 'orders' | 'is-in' | 'starts-with' | 'ends-with' | 'splits-at' | 'matches' | 'fits-layout'
  left: Operand
  right: Operand
}

/** A line or a branch of the library's own code, or with an id that starts `edge:`, how two numbers compared. */
export interface CodePoint {
  /** The same in every run of unchanged code. */
  id: string
  line: number
  /** Whether it has run, in any suite so far. */
  covered: boolean
  /** The function that holds it. Code at the top of a module has none. */
  routine?: string
  /** Set on a branch. */
  decision?: Decision
  /** The literals of a line. */
  constants?: Constant[]
}

/** An `if`, a `switch` or `match`, or a conditional or logical expression. */
export interface Decision {
  file: string
  line: number
  branches: CodePoint[]
  clues: Clues
}

export interface CoveredFile {
  /** Relative to the config's folder. */
  file: string
  lines: CodePoint[]
  decisions: Decision[]
}

export interface CoverageTotals {
  branches: { covered: number; total: number }
  lines: { covered: number; total: number }
}

/** A skill's handler is every function that its calls entered. */
export interface HandlerCoverage {
  /** The first line that this skill alone runs. */
  location?: { file: string; line: number }
  branches: { covered: number; total: number }
  /** Stretches of lines that no call of the run reached. */
  neverRun: { file: string; from: number; to: number }[]
}

/** An exception in the library, whether or not it was caught. */
export interface Thrown {
  message: string
  stack: string
}

/** Which of the library's own code runs. It is empty for other runtimes than Node and Python. */
export interface Coverage {
  /**
   * What has run since this was last asked. Ask while no call is under way. With `watching`, comparisons are noted
   * until it is asked again.
   */
  take(watching?: boolean): Promise<CodePoint[]>
  /** Those that were noted before the last `take`, in order. Only Python tells them. */
  comparisons(): Promise<Comparison[]>
  /** The files that the library has loaded, as of the last `take`. */
  files(): CoveredFile[]
  /** Notes that these ran during a call of the skill, which makes their functions part of its handler. */
  attribute(skill: string, points: readonly CodePoint[]): void
  /** What was thrown during the work, in order. It slows the library, so it is for single calls. */
  watchThrows<Result>(work: () => Promise<Result>): Promise<{ result: Result; thrown: Thrown[] }>
  /** Ends the measuring for this instance of the library, restarts included, so that it costs nothing. */
  stop(): Promise<void>
}
