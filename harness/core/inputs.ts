import type { JsonObject, Path } from './json.ts'

/** A constraint that a value breaks. */
export interface Violation {
  /** The value at fault; for `required`, the missing property. Empty when the arguments are no object. */
  path: Path
  keyword: string
  /** The keyword's value, such as 15 for `minimum: 15`. */
  expected: unknown
  /** The schema of the value at fault, with references followed. */
  schema: JsonObject
}

export interface ValidInput {
  args: JsonObject
  /** What it tries, in a few words: "the upper bound", "SQL quotes". */
  purpose: string
  /** The one place in which it differs from its base. */
  path?: Path
  /** Text that appears in an answer only if the input was evaluated. */
  evaluatesTo?: string
  /** Set if the value at `path` holds one of the texts that every field of free text gets. */
  text?: AwkwardText
}

export interface AwkwardText {
  /** Before it was fitted to the field. */
  whole: string
  /** Such texts still do their work when they stand in one value, in the order given. */
  joins?: boolean
  /** It has only letters. */
  isPlain?: boolean
}

/** Arguments that break one constraint, by the smallest step. */
export interface InvalidInput {
  args: unknown
  purpose: string
  violation: Violation
}

/** What a field holds, going by its format, name and description. */
export type FieldRole = 'id' | 'path' | 'url' | 'host' | 'email' | 'time' | 'text' | 'other'

export interface Field {
  /** An array is entered at index 0. */
  path: Path
  /** The nearest property name. */
  name: string
  /** With references followed and `allOf` merged. */
  schema: JsonObject
  types: string[]
  /** Required by the object that holds it. */
  required: boolean
  /** `text` is a string that is free of enum, pattern and format. */
  role: FieldRole
}

/**
 * Arguments for one skill. Every value is checked against the schema before it is called valid or invalid,
 * and keeps the safe defaults. The same seed gives the same values. `base` is arguments known to succeed;
 * it defaults to `minimal()`.
 */
export interface SkillInputs {
  /** Why no input can be made, such as an invalid schema. The lists below are then empty, unless given a `base`. */
  readonly unusable: string | undefined
  /** Every field at every depth, containers too. */
  readonly fields: readonly Field[]
  isValid(args: unknown): boolean
  violations(args: unknown): Violation[]
  /** Plausible values for the required fields alone. */
  minimal(): JsonObject | undefined
  /** What a model might send, likeliest to succeed first. Free text differs from one to the next. */
  plausible(count: number): JsonObject[]
  /** The systematic pass: optional fields, pairs, bounds and awkward text. */
  valid(base?: JsonObject): ValidInput[]
  invalid(base?: JsonObject): InvalidInput[]
  /** What `valid` and `invalid` have left out for their limits. */
  cuts(): string[]
  /** Distinct, and made as they are asked for. A schema that allows few values gives fewer. */
  random(count: number, base?: JsonObject): Iterable<ValidInput>
  /** `base` with `value` at `path` and any container on the way filled in, or `undefined` if that is invalid. */
  withField(base: JsonObject, path: Path, value: unknown): JsonObject | undefined
  /** Whether a value that did not come from the user keeps the safe defaults at this place. */
  isSafe(path: Path, value: unknown): boolean
  /** Simpler arguments, boldest first, that keep the safe defaults. They may be valid or not. */
  simpler(args: unknown): Iterable<unknown>
}

export interface InputOptions {
  seed: number
  /** Generated paths lie in this folder. */
  scratch: string
  /** The config's folder, whose paths may be sent too. */
  root?: string
  pin?: Record<string, JsonObject>
}
