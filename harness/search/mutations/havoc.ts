import type { Field } from '../../core/inputs.ts'
import { isObject, valueAt } from '../../core/json.ts'
import { choicesOf, takesNumber } from '../fields.ts'
import type { Mutator } from '../mutator.ts'
import type { Draft } from '../types.ts'
import { withConstant } from './clues.ts'
import { documentOf, formats } from '../values/documents.ts'
import { excerptsFor, holdsSql, withEachStatement, withExcerpt } from './documents.ts'
import { withChangedWorkspace, withSampleFile, withSampleFolder } from './files.ts'
import { pickToken, takesToken } from './links.ts'
import { supply } from './repairs.ts'

type Change = (mutator: Mutator, draft: Draft, field: Field) => Draft | undefined

const knownValue: Change = (mutator, draft, field) => {
  const token = takesToken(field) ? pickToken(mutator, field) : undefined
  return token && mutator.link(draft, field, token)
}

const anyValueSeen: Change = (mutator, draft, field) => {
  const { rng, dictionary } = mutator.shared
  const token = takesToken(field) ? rng.pick(rng.pick(dictionary.sources)?.tokens ?? []) : undefined
  return token && mutator.link(draft, field, token)
}

const constant: Change = (mutator, draft, field) => {
  const { rng } = mutator.shared
  const value = rng.pick(mutator.constants)
  return value === undefined ? undefined : rng.pick([...withConstant(mutator, draft, field, value)])
}

const choice: Change = (mutator, draft, field) =>
  mutator.put(
    draft,
    field,
    mutator.shared.rng.pick(
      takesNumber(field) && !field.schema.enum ? [0, 1, 2, 3, 10, -1] : choicesOf(field),
    ),
  )

const presence: Change = (mutator, draft, field) =>
  valueAt(draft.args, field.path) === undefined
    ? supply(mutator, draft, field)
    : (mutator.remove(draft, field) ?? mutator.fill(draft, field))

const sameAsAnother: Change = (mutator, draft, field) => {
  const link = mutator.shared.rng.pick(draft.links)
  return link && takesToken(field) ? mutator.link(draft, field, link.token) : undefined
}

const document: Change = (mutator, draft, field) => {
  const { rng, tables, newMark } = mutator.shared
  const table = holdsSql(mutator, field) && rng.pick([...tables.values()])
  if (table) return rng.pick([...withEachStatement(mutator, draft, field, table)])
  const format = rng.pick(formats)!
  if (field.role === 'text') return mutator.put(draft, field, documentOf(format, newMark()))
  if (field.role !== 'path') return undefined
  return rng.chance(0.2)
    ? withSampleFolder(mutator, draft, field)
    : withSampleFile(mutator, draft, field, rng.chance(0.1) ? '.png' : `.${format}`, rng.chance(0.2))
}

const generated: Change = (mutator, draft, { path }) => {
  const value = mutator.shared.rng.pick(mutator.randomValues(path))
  return isObject(value) ? undefined : mutator.put(draft, { path }, value)
}

const changes: Change[] = [
  knownValue,
  knownValue,
  anyValueSeen,
  constant,
  constant,
  choice,
  choice,
  presence,
  presence,
  sameAsAnother,
  document,
  generated,
  withChangedWorkspace,
  (mutator, draft) => withExcerpt(mutator, draft, mutator.shared.rng.pick(excerptsFor(draft))),
]

/** One to three changes at random. */
export function havoc(mutator: Mutator, start: Draft): Draft {
  const { rng } = mutator.shared
  let draft = start
  for (let left = rng.pick([1, 1, 2, 3])!, tries = 0; left > 0 && tries < 12; tries++) {
    const field = rng.pick(mutator.fieldsOf(draft))
    const changed = field && rng.pick(changes)!(mutator, draft, field)
    if (!changed) continue
    draft = changed
    left--
  }
  return draft
}
