import type { Field } from '../../../harness/core/inputs.ts'
import { valueAt } from '../../../harness/core/json.ts'
import { isIdentifier, parseKey } from '../../../harness/inference/names.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import type { Agenda } from '../../../harness/search/agenda.ts'
import { choicesOf, takesText } from '../../../harness/search/fields.ts'
import { marksIn } from '../../../harness/search/marks.ts'
import type { Draft, Entry, Token } from '../../../harness/search/types.ts'
import { ownMarks, type Fixture } from './fixture.ts'

const maxStates = 4

const fieldNamed = ({ mutator }: Agenda, name: string): Field | undefined =>
  mutator.fields.find((field) => field.path.length === 1 && field.name === name)

/** The id that a maker answered with, and the name that it was given. */
function aliasesOf({ tokens }: Entry, noun: string): [Token, Token] | undefined {
  const ids = tokens.filter(
    ({ origin, key, value }) =>
      origin === 'answer' && isIdentifier(parseKey(key).head) && marksIn(value).length === 0,
  )
  const id = ids.find(({ key }) => parseKey(key).nouns.includes(noun)) ?? ids[0]
  const name = tokens.find(({ origin, value }) => origin === 'argument' && marksIn(value).length > 0)
  return id && name && [id, name]
}

/** The pair of calls as they are, and with each value of the first choice that both take, such as a status. */
function statesOf(
  writer: Agenda,
  write: Draft,
  reader: Agenda,
  read: Draft,
): [Draft | undefined, Draft | undefined][] {
  const shared = writer.mutator.fields.find((field) => field.schema.enum && fieldNamed(reader, field.name))
  const values = shared ? choicesOf(shared).slice(0, maxStates) : []
  return [
    [write, read],
    ...values.map((value): [Draft | undefined, Draft | undefined] => [
      writer.mutator.put(write, shared!, value),
      reader.mutator.put(read, shared!, value),
    ]),
  ]
}

/** A record that was filed under a thing's id, and is found under its name, is found under that id too. And the reverse. */
async function checkPair(
  fixture: Fixture,
  writer: Agenda,
  reader: Agenda,
  field: Field,
  aliases: [Token, Token],
): Promise<void> {
  const [write, read] = [
    writer.best && (await fixture.prepare(writer.mutator, writer.best)),
    reader.mutator.fresh(),
  ]
  if (!write || !read || (valueAt(read.args, field.path) === undefined && marksIn(read.args).length > 0))
    return
  for (const [writeIn, readIn] of statesOf(writer, write, reader, read)) {
    for (const [used, other] of [aliases, aliases.toReversed()] as [Token, Token][]) {
      const drafts = [
        writer.mutator.link(writeIn, fieldNamed(writer, field.name)!, used),
        reader.mutator.link(readIn, field, other),
        reader.mutator.link(readIn, field, used),
      ]
      if (!drafts.every((draft) => draft !== undefined)) continue
      const written = await fixture.send(writer.mutator.renamed(drafts[0]!))
      if (!succeeded(written.outcome)) continue
      const [byOther, bySame] = [await fixture.send(drafts[1]!), await fixture.send(drafts[2]!)]
      const [usedForm, otherForm] = used === aliases[0] ? ['id', 'name'] : ['name', 'id']
      const message = `${written.skill} took the ${usedForm} of a ${field.name}. This finds the record by that ${field.name}'s ${otherForm}, but not by the same ${usedForm}.`
      const isFaulty = fixture.expect(
        `${field.name} by ${usedForm}`,
        { steps: [written, byOther, bySame], about: bySame },
        (run) => {
          const shows = (entry: Entry): boolean =>
            ownMarks(written, run).some(
              (mark) =>
                run(entry).outcome.text.includes(mark) && !marksIn(run(entry).call.args).includes(mark),
            )
          return (
            succeeded(run(bySame).outcome) &&
            shows(byOther) &&
            !shows(bySame) && {
              message,
              diff: [
                { label: `by ${otherForm}`, text: run(byOther).outcome.text },
                { label: `by ${usedForm}`, text: run(bySame).outcome.text },
              ],
            }
          )
        },
      )
      if (isFaulty) return
    }
  }
}

/** An id and a name for one thing act alike, wherever a read and a write share a field that is named after it. */
export function aliasChecks(fixture: Fixture, reader: Agenda): (() => Promise<void>)[] {
  return reader.mutator.fields.flatMap((field) => {
    const { head, nouns } = parseKey(field.name)
    const noun = isIdentifier(head) || head === 'name' ? nouns.at(-1) : head
    const maker = fixture.makers.find(({ mutator }) => mutator.operation.nouns.at(-1) === noun)
    const writer = fixture.makers.find((one) => one !== maker && fieldNamed(one, field.name))
    if (!noun || !maker || !writer || field.path.length > 1 || !takesText(field)) return []
    return async () => {
      const made = await fixture.make(maker.mutator, maker.best!)
      const aliases = made && aliasesOf(made, noun)
      if (aliases) await checkPair(fixture, writer, reader, field, aliases)
    }
  })
}
