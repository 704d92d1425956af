import { callFor, type Survey, viewsOf } from '../../harness/inference/read-backs/index.ts'

import type { StateContext } from './context.ts'

/** A pair that the user declares must hold, where one that is not found is only a gap. */
export async function checkDeclared(context: StateContext, writer: Survey): Promise<void> {
  const { skill, first } = writer
  for (const reader of first.marks.size > 0 ? writer.declared : []) {
    context.count(1, skill.name)
    if (writer.views.some((view) => view.skill === reader)) continue
    const templates = writer.tried.filter((template) => template.skill === reader)
    const late = await context.scheduler.eventually(
      () => viewsOf(context, writer, first, templates),
      (views) => (views.length === 0 ? 1 : 0),
    )
    writer.views.push(...late)
    if (late.length > 0) continue
    const read = templates[0] && callFor(context, templates[0], first)
    context.report({
      code: 'write-not-kept',
      skill: skill.name,
      place: reader.name,
      message: `It acknowledged a write that ${reader.name} does not show${read ? ` when given ${JSON.stringify(read.args)}` : ''}.`,
      input: first.call.args,
      observed: read && (await context.library.call(read)).text,
      reproduction: { before: first.before },
    })
  }
}
