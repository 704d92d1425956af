import { placeOf, type JsonObject } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { roleOf } from '../effects.ts'
import { candidateTemplates } from './bindings.ts'
import { type DeclaredPair, declaredTemplate, declaredWriter } from './declared.ts'
import type { CallTemplate, ReadBackContext, Survey, View, Writer } from './types.ts'
import { viewsOf } from './views.ts'
import { learnToMark, writeOne } from './writes.ts'

/** The readers to try on one writer. */
export interface Readers {
  declarations: DeclaredPair[]
  /** Each related reader, with arguments that it is known to take. */
  near: Map<Skill, JsonObject | undefined>
}

/** A view without one instance's paths and ids: which of its reader's templates it is, and its echoes by place. */
interface SharedView {
  reader: string
  nth: number
  echoes: Map<string, number>
}

/**
 * Writes markers through one skill, and gives nothing if that does not succeed. The first instance of the library to
 * get so far looks for them. Any other goes on, and has the result when it calls the function.
 */
export async function surveyWriter(
  context: ReadBackContext,
  key: string,
  { skill, base }: Omit<Writer, 'fields'>,
  { declarations, near }: Readers,
): Promise<(() => Promise<Survey>) | undefined> {
  const args = declarations.find(({ writeArgs }) => writeArgs)?.writeArgs
  const learnt = args ? undefined : await learnToMark(context, skill, base)
  const writer = args ? declaredWriter(context, skill, args) : learnt?.writer
  const first = writer && (learnt?.first ?? (await writeOne(context, writer)))
  if (!first) return undefined

  const guesses = (reader: Skill): CallTemplate[] =>
    candidateTemplates(context, reader, near.get(reader), first)
  const withRole = (role: ReturnType<typeof roleOf>): CallTemplate[] =>
    [...near.keys()].filter((reader) => roleOf(reader) === role).flatMap(guesses)
  const declared = declarations.flatMap(({ reader, readArgs }) =>
    readArgs ? declaredTemplate(reader, readArgs) : guesses(reader),
  )
  const sure = [...declared, ...withRole('reads')]
  const unsure = withRole('unknown')
  const templatesOf = (reader: string): CallTemplate[] =>
    [...sure, ...unsure].filter((template) => template.skill.name === reader)
  const shared = ({ skill: { name }, args, bindings, echoes }: View): SharedView => ({
    reader: name,
    nth: templatesOf(name).findIndex((template) => template.args === args && template.bindings === bindings),
    echoes: new Map([...echoes].map(([{ path }, count]) => [placeOf(path), count])),
  })
  const local = ({ reader, nth, echoes }: SharedView): View[] => {
    const fields = writer.fields.filter(({ path }) => echoes.has(placeOf(path)))
    const counts = new Map(fields.map((field) => [field, echoes.get(placeOf(field.path))!]))
    const template = templatesOf(reader)[nth]
    return template && fields.length > 0 ? [{ ...template, echoes: counts }] : []
  }

  let isOurs = false
  const looking = context.knowledge.once(key, async () => {
    isOurs = true
    const views = await viewsOf(context, writer, first, sure)
    // A skill whose name says neither "read" nor "write" may change the record, so it is a last resort.
    const others = views.length > 0 ? undefined : await viewsOf(context, writer, first, unsure)
    return { views: (others ?? views).map(shared), triedAll: others !== undefined }
  })
  if (isOurs) await looking
  else looking.catch(() => {})
  return async () => {
    const { views, triedAll } = await looking
    return {
      ...writer,
      first,
      views: views.flatMap(local),
      tried: triedAll ? [...sure, ...unsure] : sure,
      declared: declarations.map(({ reader }) => reader),
    }
  }
}
