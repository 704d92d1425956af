import { isDeepStrictEqual } from 'node:util'
import type { Outcome } from '../../core/call.ts'
import type { Field } from '../../core/inputs.ts'
import type { Skill } from '../../core/skill.ts'
import { groupBy } from '../../evidence/groups.ts'
import { callFor, readAll } from './templates.ts'
import { markersIn } from './markers.ts'
import type { CallTemplate, ReadBackContext, View, Write, Writer } from './types.ts'
import { marked, writeOne } from './writes.ts'

const viewsPerWriter = 5

/** A listing grows with every write, and is read again after each. */
const listingsPerWriter = 2

/** For each reader, the first of its templates that shows the write, and still shows it when asked again. */
export async function viewsOf(
  context: ReadBackContext,
  writer: Writer,
  write: Write,
  templates: readonly CallTemplate[],
): Promise<View[]> {
  if (write.marks.size === 0) return []
  const { views, vanished } = await look(context, write, templates)
  // Some reader took the record away, as one that pops a queue does, so each gets a record to itself.
  for (const own of vanished && views.length === 0 ? groupBy(templates, ({ skill }) => skill).values() : []) {
    const another = await writeOne(context, writer)
    if (another) views.push(...(await look(context, another, own)).views)
  }
  const ranked = views.toSorted((a, b) => b.echoes.size - a.echoes.size)
  const spare = ranked.filter(({ bindings }) => bindings.length === 0).slice(listingsPerWriter)
  return ranked.filter((view) => !spare.includes(view)).slice(0, viewsPerWriter)
}

async function look(
  context: ReadBackContext,
  write: Write,
  templates: readonly CallTemplate[],
): Promise<{ views: View[]; vanished: boolean }> {
  const ask = async (some: readonly CallTemplate[], about: Write): Promise<Map<CallTemplate, Outcome>> => {
    const calls = some.map((template) => callFor(context, template, about))
    return new Map((await readAll(context, calls)).map((answer, at) => [some[at]!, answer]))
  }
  const countIn = (answer: Outcome | undefined, { marks }: Write, field: Field): number =>
    (answer && markersIn(answer).get(marks.get(field) ?? '')) ?? 0
  const fields = [...write.marks.keys()]
  const unwritten = { ...marked(context, write, fields), outcome: write.outcome }
  const shownIn = (answer: Outcome | undefined, control?: Outcome): Field[] =>
    fields.filter((field) => countIn(answer, write, field) > countIn(control, unwritten, field))

  const answers = await ask(templates, write)
  const holding = templates.filter((template) => shownIn(answers.get(template)).length > 0)
  // "Nothing found for X" holds X too, so one that is given a marker is also asked for one that was never written.
  const given = holding.filter(
    (template) =>
      !isDeepStrictEqual(callFor(context, template, write), callFor(context, template, unwritten)),
  )
  const controls = await ask(given, unwritten)
  const promising = holding.filter((one) => shownIn(answers.get(one), controls.get(one)).length > 0)
  const repeats = await ask(promising, write)
  const views = new Map<Skill, View>()
  for (const [template, answer] of repeats) {
    // A list of what was asked lately has the unwritten markers by now.
    const control = controls.get(template) ?? answer
    const echoes = new Map(
      shownIn(answer, control).map((field) => [field, countIn(control, unwritten, field)]),
    )
    if (echoes.size > (views.get(template.skill)?.echoes.size ?? 0))
      views.set(template.skill, { ...template, echoes })
  }
  return {
    views: [...views.values()],
    vanished: [...repeats.values()].some((answer) => shownIn(answer).length === 0),
  }
}
