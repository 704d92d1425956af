import type { Outcome } from '../../../harness/core/call.ts'
import type { Field } from '../../../harness/core/inputs.ts'
import { valueAt } from '../../../harness/core/json.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import { wordsFor } from '../../../harness/inference/effects.ts'
import { nounsOf, parseKey } from '../../../harness/inference/names.ts'
import {
  actOn,
  type Draft,
  observeEffect,
  type Survey,
  type Target,
  type Write,
} from '../../../harness/inference/read-backs/index.ts'
import { saysDone } from '../../../harness/lexicon/answers.ts'
import { verbs } from '../../../harness/lexicon/verbs.ts'
import type { StateContext } from '../context.ts'
import { mentions } from '../readings.ts'

type Verb = 'update' | 'append' | 'delete' | 'finish' | 'overwrite'

/** A skill and what it does to a record. With `overwrite`, that is one which it wrote itself. */
export interface Action {
  verb: Verb
  writer: Survey
  /** The skill that makes the records, and the reads that show them. */
  pair: Survey
  /** The fields that say which record is meant. */
  pointers: Field[]
  on(record: Write): Promise<Draft | undefined>
}

const kinds: [Verb, ReadonlySet<string>][] = [
  ['update', verbs.updates],
  ['append', verbs.appends],
  ['delete', verbs.deletes],
  ['finish', verbs.finishes],
  ['overwrite', verbs.overwrites],
]
const anyPartOfRecord = ['detail', 'field', 'info', 'option', 'property', 'record']

const verbOf = (word: string): Verb | undefined => kinds.find(([, words]) => words.has(word))?.[0]

/**
 * `update_note` and `set_title` change what `add_note` made. `delete_note_tag` changes something else, and so does
 * `update_folder`, though `add_note` takes the id of a folder.
 */
function isAboutRecord(skill: Skill, { pair, bindings }: Target, parts: readonly Field[]): boolean {
  const nouns = nounsOf(skill).filter((noun) => !verbOf(noun) && !anyPartOfRecord.includes(noun))
  const made = nounsOf(pair.skill).filter((noun) => noun !== 'new')
  const partNames = parts
    .filter(({ role }) => role !== 'id')
    .map(({ name }) => parseKey(name))
    .flatMap((key) => [key.head, ...key.nouns])
  const namesRecord =
    made.every((noun) => nouns.includes(noun)) || bindings.every(({ source }) => source.from === 'id')
  return namesRecord && nouns.every((noun) => made.includes(noun) || partNames.includes(noun))
}

/** The fields of a write whose whole value some read takes as the key to it. */
export function keysOf(context: StateContext, { skill, views }: Survey): Field[] {
  const sources = views.flatMap(({ bindings }) => bindings.map(({ source }) => source))
  const paths = sources.flatMap((source) =>
    source.from === 'arguments' && !source.part ? source.path.join() : [],
  )
  return context.inputs(skill).fields.filter(({ path }) => paths.includes(path.join()))
}

export async function actionOf(context: StateContext, writer: Survey): Promise<Action | undefined> {
  const { skill } = writer
  const target = context.targets.get(skill)
  // A verb is a claim to be checked. Without one, the skill is held to what it is seen to do.
  const claimed = wordsFor(skill).map(verbOf).find(Boolean)
  const seen = !claimed && target ? await observeEffect(context, writer, target) : undefined
  const verb = claimed ?? (seen && verbOf(seen.slice(0, -1)))
  if (!verb) return undefined
  if (!target) {
    const pointers = keysOf(context, writer)
    if (verb === 'delete' || verb === 'finish' || pointers.length === 0) return undefined
    return {
      verb: verb === 'append' ? verb : 'overwrite',
      writer,
      pair: writer,
      pointers,
      on: async (record) => record,
    }
  }

  const { fields } = context.inputs(skill)
  const pointers = fields.filter(({ path }) =>
    target.bindings.some((bound) => bound.path.join() === path.join()),
  )
  const parts =
    verb === 'update' || verb === 'append' ? fields.filter((field) => !pointers.includes(field)) : []
  if (verb === 'overwrite' || !(seen || skill.effect || isAboutRecord(skill, target, parts))) return undefined
  // With a second id of the same kind, it is not known which record the write is about.
  const otherIds = parts.filter(
    ({ role, name }) =>
      role === 'id' && parseKey(name).nouns.every((noun) => nounsOf(target.pair.skill).includes(noun)),
  )
  return {
    verb,
    writer,
    pair: target.pair,
    pointers,
    async on(record) {
      const base = await actOn(context, skill, target, record)
      const namesAnother = otherIds.some(({ path }) => {
        const id = valueAt(base?.call.args, path)
        return id !== undefined && !mentions(record, [id])
      })
      return base && !namesAnother ? { ...base, marks: new Map() } : undefined
    },
  }
}

/** Whether the answer says that the deed is done. `resolve_link` and `complete_address` may only look something up. */
export function claimsDeed(skill: Skill, { text }: Outcome): boolean {
  const stems = wordsFor(skill).map((word) => word.replace(/e$/, ''))
  const words = wordsOf(text.replace(/"\w+": ?false/g, ''))
  const isClaim = (word: string): boolean =>
    saysDone.test(word) || (word.endsWith('ed') && stems.some((stem) => word.startsWith(stem)))
  return words.length === 0 || words.some(isClaim)
}
