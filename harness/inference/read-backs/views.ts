import type { Outcome } from '../../core/call.ts'
import type { Field } from '../../core/inputs.ts'
import { groupBy } from '../../evidence/groups.ts'
import { callFor, readAll, shows } from './templates.ts'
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
  const answers = await readAll(
    context,
    templates.map((template) => callFor(context, template, write)),
  )
  const holdsMarker = (answer: Outcome): boolean =>
    [...write.marks.values()].some((marker) => markersIn(answer).has(marker))
  const promising = templates.filter((_, at) => holdsMarker(answers[at] as Outcome))

  // "Nothing found for X" holds X too, so each is also asked for markers that were never written.
  const unwritten = { ...marked(context, write, [...write.marks.keys()]), outcome: write.outcome }
  const echoes = await readAll(
    context,
    promising.map((template) => callFor(context, template, unwritten)),
  )
  const repeats = await readAll(
    context,
    promising.map((template) => callFor(context, template, write)),
  )
  const views = new Map<string, View>()
  for (const [at, template] of promising.entries()) {
    const answer = repeats[at] as Outcome
    const echoOf = (field: Field): number =>
      markersIn(echoes[at] as Outcome).get(unwritten.marks.get(field) ?? '') ?? 0
    const shown = [...write.marks].filter(
      ([field, marker]) => (markersIn(answer).get(marker) ?? 0) > echoOf(field),
    )
    const view = { ...template, echoes: new Map(shown.map(([field]) => [field, echoOf(field)])) }
    if (shows(view, write, answer) && view.echoes.size > (views.get(template.skill.name)?.echoes.size ?? 0))
      views.set(template.skill.name, view)
  }
  return { views: [...views.values()], vanished: !repeats.every(holdsMarker) }
}
