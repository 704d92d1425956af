import { placeOf } from '../../../harness/core/json.ts'
import { looksDestructive } from '../../../harness/inference/effects.ts'
import { send, type Survey } from '../../../harness/inference/read-backs/index.ts'
import { actOn } from '../../../harness/inference/read-backs/targets.ts'
import { marked } from '../../../harness/inference/read-backs/writes.ts'
import { namesFlagChange } from '../../../harness/lexicon/fields.ts'
import type { StateContext } from '../context.ts'
import { proseFields, samplesFor } from './round-trip.ts'
import { diffOf, isIntact, look, roomIn, writeFramed } from './framing.ts'

/** Awkward text that is already in a record must survive a skill that changes another part of it. */
export async function checkEditing(context: StateContext, editor: Survey): Promise<void> {
  const { skill } = editor
  const target = looksDestructive({ ...skill, annotations: {} }) ? undefined : context.targets.get(skill)
  // A skill that takes no text may be meant to transform it.
  if (!target || (editor.fields.length === 0 && !namesFlagChange.test(skill.name))) return
  const { pair } = target
  for (const field of proseFields(pair)) {
    const awkward = samplesFor(field)
      .map(({ text }) => text)
      .join(' ')
    // The first word is what an editing skill is told to replace, so the frame begins after it.
    const inner = {
      start: context.markers.next(),
      text: [...awkward]
        .slice(0, roomIn(field) - 20)
        .join('')
        .trim(),
    }
    const outer = await writeFramed(context, pair, field, `${inner.start} ${inner.text}`)
    if (!outer) continue
    const framing = { write: outer.write, framed: { ...inner, end: outer.framed.end } }
    const faithful = (
      await look(
        context,
        pair.views.map((view) => ({ view })),
        framing,
      )
    ).filter(isIntact)
    const edit = faithful.length > 0 ? await actOn(context, skill, target, outer.write) : undefined
    const write = edit && (await send(context, marked(context, edit, editor.fields)))
    if (write?.outcome.kind !== 'ok') continue
    context.count(1, skill.name)
    const after = await look(context, faithful, framing)
    const damaged = after.some(isIntact) ? undefined : after.find(({ reading }) => reading.kind === 'changed')
    if (!damaged) continue
    context.report({
      code: 'text-garbled',
      skill: skill.name,
      message: `It changes text that it was not asked to change: ${placeOf(field.path)} from ${pair.skill.name}, as ${damaged.view.skill.name} shows it.`,
      input: write.call.args,
      diff: diffOf(framing.framed, damaged),
      reproduction: { before: write.before },
    })
    return
  }
}
