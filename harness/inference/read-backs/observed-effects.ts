import type { Outcome } from '../../core/call.ts'
import { succeeded } from '../../oracle/classifier.ts'
import { markersIn } from './markers.ts'
import { actOn, type Target } from './targets.ts'
import { callFor, readAll } from './templates.ts'
import type { ReadBackContext, Survey, Write } from './types.ts'
import { marked, send, writeOne } from './writes.ts'

/** What the skill is seen to do to a new record of its target, whatever it is called. */
export async function observeEffect(
  context: ReadBackContext,
  { skill, fields }: Survey,
  target: Target,
): Promise<'deletes' | 'updates' | undefined> {
  const record = await writeOne(context, target.pair)
  const base = record && (await actOn(context, skill, target, record))
  if (!record || !base) return undefined
  const read = (): Promise<Outcome[]> =>
    readAll(
      context,
      target.pair.views.map((view) => callFor(context, view, record)),
    )
  const shown = (answers: Outcome[], { marks }: Write): number =>
    [...marks.values()].filter((marker) =>
      answers.some((answer) => succeeded(answer) && markersIn(answer).has(marker)),
    ).length
  const before = await read()
  const write = await send(context, marked(context, base, fields))
  const after = await read()
  if (!succeeded(write.outcome) || shown(after, record) >= shown(before, record)) return undefined
  if (shown(after, write) > 0) return 'updates'
  return fields.length === 0 && shown(after, record) === 0 ? 'deletes' : undefined
}
