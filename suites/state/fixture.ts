import type { Call } from '../../harness/core/call.ts'
import { type Skill } from '../../harness/core/skill.ts'
import { wordsOf } from '../../harness/evidence/text.ts'
import { wordsFor } from '../../harness/inference/effects.ts'
import { nounsOf } from '../../harness/inference/names.ts'
import {
  callFor,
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
import type { StateContext } from './context.ts'

/** A call that is ready to be sent, among records whose changes would show. */
export interface Fixture {
  draft: Draft
  /** The reads to watch. Once the call is made, its answer may name a record for more of them. */
  reads(write?: Draft | Write): Call[]
}

/** A record of what was tried is meant to grow with every call, unless it is the very thing that `writer` keeps. */
export function isDiary(reader: Skill, writer?: Skill): boolean {
  const kept = writer ? wordsFor(writer).join(' ') : ''
  return [...wordsOf(reader.name), ...nounsOf(reader)].some(
    (word) => namesHistory.test(word) && !kept.includes(word.replace(/s$/, '')),
  )
}

/** The reads that show the writer's data, aimed at one write. */
export function readsOf(context: StateContext, { skill, views }: Survey, write: Draft | Write): Call[] {
  const templates = [...views, ...(context.gauges.get(skill.name) ?? [])]
  return templates
    .filter((template) => !isDiary(template.skill, skill))
    .flatMap((template) => callFor(context, template, write) ?? [])
}

/** With `besideRecord`, a skill that acts on no record in particular is set up beside one, as `clear_all` must be. */
export async function setUpFixture(
  context: StateContext,
  writer: Survey,
  besideRecord = false,
): Promise<Fixture | undefined> {
  const target = context.targets.get(writer.skill)
  const pair =
    target?.pair ??
    (besideRecord && writer.views.length === 0
      ? context.neighbours(writer.skill).find(({ views }) => views.length > 0)
      : undefined)
  const record = pair && (await writeOne(context, pair))
  const base = target && record ? await actOn(context, writer.skill, target, record) : undefined
  const fixture = base ? marked(context, base, writer.fields) : await draft(context, writer)
  if (!fixture) return undefined
  if (record && !base) fixture.before = [...historyOf(record), ...fixture.before]
  const around = pair && record ? readsOf(context, pair, record) : []
  return { draft: fixture, reads: (write = fixture) => [...readsOf(context, writer, write), ...around] }
}
