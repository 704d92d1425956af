import { aimAt, type Survey } from '../../harness/inference/read-backs/index.ts'
import { viewsOf } from '../../harness/inference/read-backs/views.ts'
import { patiently } from './answers.ts'
import type { Study } from './study.ts'

/** A pair that the user declares must hold, where one that is not found is only a gap. */
export async function checkDeclared(study: Study, writer: Survey): Promise<void> {
  const { skill, first } = writer
  for (const reader of first.marks.size > 0 ? writer.declared : []) {
    study.count(1, skill.name)
    if (writer.views.some((view) => view.skill === reader)) continue
    const aims = writer.tried.filter((aim) => aim.skill === reader)
    const late = await patiently(
      () => viewsOf(study, writer, first, aims),
      (views) => (views.length === 0 ? 1 : 0),
    )
    writer.views.push(...late)
    if (late.length > 0) continue
    const read = aims[0] && aimAt(study, aims[0], first)
    study.report({
      code: 'write-not-kept',
      skill: skill.name,
      place: reader.name,
      message: `It acknowledged a write that ${reader.name} does not show${read ? ` when given ${JSON.stringify(read.args)}` : ''}.`,
      input: first.call.args,
      observed: read && (await study.library.call(read)).text,
      reproduction: { before: first.before },
    })
  }
}
