import { existsSync } from 'node:fs'
import { basename, extname } from 'node:path'
import type { Constant } from '../core/coverage.ts'
import type { Field, SkillInputs } from '../core/inputs.ts'
import {
  forEachLeaf,
  isObject,
  mapStrings,
  placeOf,
  valueAt,
  withValueAt,
  type JsonObject,
  type Path,
} from '../core/json.ts'
import type { SampleFile } from '../core/sequence.ts'
import type { Skill } from '../core/skill.ts'
import { glossed } from '../lexicon/glossary.ts'
import { opensRepetition } from '../lexicon/search.ts'
import { findRawError } from '../oracle/raw-errors.ts'
import { liesInScratch } from '../system/scratch.ts'
import { startsWith, takesNumber, takesText } from './fields.ts'
import { Copy } from './history.ts'
import { marksIn } from './marks.ts'
import { selectorOf, type Operation } from './operations.ts'
import type { Draft, Link, MutationContext, Token } from './types.ts'
import { likely } from './values/dictionary.ts'

const modelCount = 6

/** What has been sent is taken for an echo when it comes back, so the signs of a defect must never be. */
const isTelltale = (text: string): boolean =>
  /undefined|NaN|Infinity|\[object |Traceback|Error\b/.test(text) ||
  findRawError(text.slice(0, 300)) !== undefined

/** Changes the calls of one operation. What it returns is valid and keeps the safe defaults, or is `undefined`. */
export class Mutator {
  readonly skill: Skill
  readonly operation: Operation
  readonly inputs: SkillInputs
  readonly shared: MutationContext
  /** The field that picks the operation, if the skill has several. */
  readonly selector: Field | undefined
  /** Those that are free to change: not the one that picks the operation, nor one that must repeat another. */
  readonly fields: readonly Field[]
  /** The literals of the lines that its calls have run. */
  readonly constants: Constant[] = []
  readonly #models: JsonObject[]
  readonly #repetitions: { field: Field; of: Field }[]
  readonly #places: Set<string>
  readonly #valuesAt = new Map<string, unknown[]>()
  #generated: JsonObject[] | undefined

  constructor(skill: Skill, operation: Operation, inputs: SkillInputs, shared: MutationContext) {
    const { selector } = operation
    this.skill = skill
    this.operation = operation
    this.inputs = inputs
    this.shared = shared
    this.selector = selectorOf(inputs)
    this.#models = inputs
      .plausible(modelCount)
      .flatMap<JsonObject>((args) =>
        selector ? (inputs.withField(args, selector.field.path, selector.value) ?? []) : args,
      )
    this.#repetitions = inputs.fields.flatMap((field) => {
      const words = glossed(field)
      const of =
        opensRepetition.test(words) &&
        inputs.fields.find((one) => glossed(one) === words.replace(opensRepetition, ''))
      return of && takesText(field) ? { field, of } : []
    })
    const fixed = [selector?.field, ...this.#repetitions.map(({ field }) => field)]
    this.fields = inputs.fields.filter((field) => !fixed.includes(field))
    this.#places = new Set(inputs.fields.map(({ path }) => JSON.stringify(path)))
  }

  /** Plausible arguments under new names: the required ones first, then all, then mixtures. */
  fresh(model = 0): Draft | undefined {
    const args = this.#models[model % Math.max(1, this.#models.length)]
    if (!args) return undefined
    const marked = this.marked(args)
    const draft = { skill: this.skill.name, args, links: [], after: [], files: [] }
    const named = this.withArgs(draft, this.inputs.isValid(marked) ? marked : args)
    return this.inWorkspace(named, ({ required }) => !required) ?? named
  }

  /** The call on the workspace itself, if there is one and the skill takes a folder. */
  inWorkspace(draft: Draft | undefined, fits: (field: Field) => boolean): Draft | undefined {
    const { workspace, scratch } = this.shared
    const field =
      workspace.length > 0 &&
      this.fields.find(
        (one) =>
          one.role === 'path' && one.path.length === 1 && fits(one) && !extname(String(this.madeUp(one))),
      )
    return field ? this.link(draft, field, { key: 'root path', value: scratch, origin: 'file' }) : undefined
  }

  /** The call on the same records, with new names for what it makes. */
  renamed<Given extends Draft | undefined>(draft: Given): Draft | Extract<Given, undefined> {
    return (draft && new Copy(this.shared.newMark).rename([draft]).of(draft)) as Draft
  }

  marked<Value>(value: Value): Value {
    const { scratch, newMark } = this.shared
    return mapStrings(value, (text) => {
      if (!text.startsWith(`${scratch}/`))
        return text === scratch ? text : text.replace(/sample(?!_)/i, newMark)
      return existsSync(text) ? text : text.replace(/(?<=\/)[^/.]+(?=[^/]*$)/, newMark)
    })
  }

  /** A value that the generator would give the field. */
  madeUp({ path }: Field): unknown {
    const values = this.#models.map((model) => valueAt(model, path)).filter((value) => value != null)
    const [first] = values
    if (first !== undefined)
      return this.marked(this.shared.rng.chance(0.6) ? first : this.shared.rng.pick(values))
    return this.marked(this.randomValues(path)[0])
  }

  /** What the systematic pass and chance put at this place, the tamest first. */
  randomValues(path: Path): unknown[] {
    this.#generated ??= [...this.inputs.valid(), ...this.inputs.random(30)].map(({ args }) => args)
    const key = JSON.stringify(path)
    if (!this.#valuesAt.has(key))
      this.#valuesAt.set(
        key,
        [...new Set(this.#generated.map((args) => valueAt(args, path)))].filter((value) => value != null),
      )
    return this.#valuesAt.get(key)!
  }

  /** The declared fields, and the values that the arguments hold beyond them: later items, and free-form keys. */
  fieldsOf({ args }: Draft): Field[] {
    const fields = [...this.fields]
    forEachLeaf(args, (leaf, path) => {
      if (leaf === null || path.length === 0 || fields.length > 200 || this.#places.has(JSON.stringify(path)))
        return
      const twin = this.inputs.fields.find((field) => placeOf(field.path) === placeOf(path))
      const name = String(path.findLast((step) => typeof step === 'string'))
      fields.push({
        name,
        schema: {},
        types: ['string', 'number'],
        required: false,
        role: 'text',
        ...twin,
        path,
      })
    })
    return fields
  }

  /** With `token`, the value is or holds that token. */
  put(
    draft: Draft | undefined,
    { path }: Pick<Field, 'path'>,
    value: unknown,
    token?: Token,
  ): Draft | undefined {
    if (!draft || value === undefined || !isObject(draft.args) || !this.inputs.isSafe(path, value))
      return undefined
    if (typeof value === 'string' && isTelltale(value)) return undefined
    const args = this.inputs.withField(draft.args, path, value)
    return args && this.withArgs(draft, args, path, token)
  }

  /** The token in the type that the field takes. */
  link(draft: Draft | undefined, field: Field, token: Token): Draft | undefined {
    const { value } = token
    const typed =
      typeof value === 'number' && takesNumber(field)
        ? value
        : field.types.includes('string')
          ? String(value)
          : Number(value)
    return Number.isNaN(typed) ? undefined : this.put(draft, field, typed, token)
  }

  /** Whether the names of the field and of the token leave little doubt that they belong together. */
  suits({ at, token }: Link): boolean {
    const field = this.fields.find(({ path }) => path.join() === at.join())
    return field !== undefined && this.shared.dictionary.score(this.skill, field, token) >= likely + 2
  }

  fill(draft: Draft | undefined, field: Field): Draft | undefined {
    return this.put(draft, field, this.madeUp(field))
  }

  remove(draft: Draft, { path, required }: Field): Draft | undefined {
    if (required || valueAt(draft.args, path) === undefined) return undefined
    const args = withValueAt(draft.args, path, undefined) as JsonObject
    // Through `withField`, since some optional fields must never be left out.
    const [kept] = Object.keys(args)
    const checked =
      kept === undefined ? this.#withNothing(args) : this.inputs.withField(args, [kept], args[kept])
    return checked && this.withArgs(draft, checked, path)
  }

  /** Only under names of ours, so that no file of the workspace or the library is replaced. */
  withFiles(draft: Draft | undefined, added: readonly SampleFile[]): Draft | undefined {
    const areOurs = added.every(({ path }) => marksIn(basename(path)).length > 0 && liesInScratch(path))
    const kept = draft?.files.filter(({ path }) => !added.some((file) => file.path === path))
    return draft && areOurs ? { ...draft, files: [...kept!, ...added] } : undefined
  }

  withArgs(draft: Draft, given: JsonObject, changed?: Path, token?: Token): Draft {
    const args = this.#repetitions.reduce(
      (all, { field, of }) => this.inputs.withField(all, field.path, valueAt(all, of.path)) ?? all,
      given,
    )
    const links = draft.links.filter(
      ({ at }) => valueAt(args, at) === valueAt(draft.args, at) && !(changed && startsWith(at, changed)),
    )
    if (changed && token) links.push({ at: changed, token })
    const gone = changed
      ? marksIn(valueAt(draft.args, changed)).filter((mark) => !marksIn(args).includes(mark))
      : []
    const files = draft.files.filter(({ path }) => !gone.some((mark) => path.includes(mark)))
    return { skill: draft.skill, args, links, after: draft.after, files, changed }
  }

  #withNothing(args: JsonObject): JsonObject | undefined {
    return Object.keys(this.inputs.minimal() ?? { none: 0 }).length === 0 ? args : undefined
  }
}
