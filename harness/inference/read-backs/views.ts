import type { Outcome } from '../../core/call.ts'
import type { Field } from '../../core/inputs.ts'
import { groupBy } from '../../evidence/groups.ts'
import { aimAt, readAll, shows } from './aims.ts'
import { markersIn } from './markers.ts'
import type { Aim, Ground, View, Write, Writer } from './types.ts'
import { marked, writeOne } from './writes.ts'

const viewsPerWriter = 5

/** A listing grows with every write, and is read again after each. */
const listingsPerWriter = 2

/** For each reader, the first of its aims that shows the write, and still shows it when asked again. */
export async function viewsOf(
  ground: Ground,
  writer: Writer,
  write: Write,
  aims: readonly Aim[],
): Promise<View[]> {
  if (write.marks.size === 0) return []
  const { views, vanished } = await look(ground, write, aims)
  // Some reader took the record away, as one that pops a queue does, so each gets a record to itself.
  for (const own of vanished && views.length === 0 ? groupBy(aims, ({ skill }) => skill).values() : []) {
    const another = await writeOne(ground, writer)
    if (another) views.push(...(await look(ground, another, own)).views)
  }
  const ranked = views.toSorted((a, b) => b.echoes.size - a.echoes.size)
  const spare = ranked.filter(({ bindings }) => bindings.length === 0).slice(listingsPerWriter)
  return ranked.filter((view) => !spare.includes(view)).slice(0, viewsPerWriter)
}

async function look(
  ground: Ground,
  write: Write,
  aims: readonly Aim[],
): Promise<{ views: View[]; vanished: boolean }> {
  const answers = await readAll(
    ground,
    aims.map((aim) => aimAt(ground, aim, write)),
  )
  const holdsMarker = (answer: Outcome): boolean =>
    [...write.marks.values()].some((marker) => markersIn(answer).has(marker))
  const promising = aims.filter((_, at) => holdsMarker(answers[at] as Outcome))

  // "Nothing found for X" holds X too, so each is also asked for markers that were never written.
  const unwritten = { ...marked(ground, write, [...write.marks.keys()]), outcome: write.outcome }
  const echoes = await readAll(
    ground,
    promising.map((aim) => aimAt(ground, aim, unwritten)),
  )
  const repeats = await readAll(
    ground,
    promising.map((aim) => aimAt(ground, aim, write)),
  )
  const views = new Map<string, View>()
  for (const [at, aim] of promising.entries()) {
    const answer = repeats[at] as Outcome
    const echoOf = (field: Field): number =>
      markersIn(echoes[at] as Outcome).get(unwritten.marks.get(field) ?? '') ?? 0
    const shown = [...write.marks].filter(
      ([field, marker]) => (markersIn(answer).get(marker) ?? 0) > echoOf(field),
    )
    const view = { ...aim, echoes: new Map(shown.map(([field]) => [field, echoOf(field)])) }
    if (shows(view, write, answer) && view.echoes.size > (views.get(aim.skill.name)?.echoes.size ?? 0))
      views.set(aim.skill.name, view)
  }
  return { views: [...views.values()], vanished: !repeats.every(holdsMarker) }
}
