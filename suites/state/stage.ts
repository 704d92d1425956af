import type { Call } from '../../harness/core/call.ts'
import { wordsOf } from '../../harness/evidence/text.ts'
import {
  aimAt,
  draft,
  type Draft,
  historyOf,
  type Survey,
  type Write,
  writeOne,
} from '../../harness/inference/read-backs/index.ts'
import { actOn } from '../../harness/inference/read-backs/targets.ts'
import { marked } from '../../harness/inference/read-backs/writes.ts'
import { namesHistory } from '../../harness/lexicon/fields.ts'
import type { Study } from './study.ts'

/** A call that is ready to be sent, among records whose changes would show. */
export interface Stage {
  draft: Draft
  /** The reads to watch. Once the call is made, its answer may name a record for more of them. */
  reads(write?: Draft | Write): Call[]
}

/** A record of what was tried is meant to grow with every call, unless it is the very thing that `writer` keeps. */
export function isDiary(reader: string, writer = ''): boolean {
  return wordsOf(reader).some(
    (word) => namesHistory.test(word) && !writer.toLowerCase().includes(word.replace(/s$/, '')),
  )
}

/** The reads that show the writer's data, aimed at one write. */
export function readsOf(study: Study, { skill, views }: Survey, write: Draft | Write): Call[] {
  const aims = [...views, ...(study.gauges.get(skill.name) ?? [])]
  return aims
    .filter((aim) => !isDiary(aim.skill.name, skill.name))
    .flatMap((aim) => aimAt(study, aim, write) ?? [])
}

/** With `bystander`, a skill that acts on no record in particular is staged beside one, as `clear_all` must be. */
export async function stage(study: Study, writer: Survey, bystander = false): Promise<Stage | undefined> {
  const target = study.targets.get(writer.skill)
  const pair =
    target?.pair ??
    (bystander && writer.views.length === 0
      ? study.neighbours(writer.skill).find(({ views }) => views.length > 0)
      : undefined)
  const record = pair && (await writeOne(study, pair))
  const base = target && record ? await actOn(study, writer.skill, target, record) : undefined
  const staged = base ? marked(study, base, writer.fields) : await draft(study, writer)
  if (!staged) return undefined
  if (record && !base) staged.before = [...historyOf(record), ...staged.before]
  const around = pair && record ? readsOf(study, pair, record) : []
  return { draft: staged, reads: (write = staged) => [...readsOf(study, writer, write), ...around] }
}
