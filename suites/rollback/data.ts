import type { Call, Outcome } from '../../harness/core/call.ts'
import { clip } from '../../harness/evidence/text.ts'
import {
  callFor,
  shows,
  writeOne,
  type Pairs,
  type View,
  type Write,
} from '../../harness/inference/read-backs/index.ts'
import type { RollbackContext } from './codes.ts'
import type { Deployment } from './deployment.ts'

/** One way of reading one marked write back. */
export interface ReadBack {
  /** The same for every write of the same skill that is read in the same way. */
  route: string
  write: Write
  view: View
  read: Call
  transport: string
}

/** A read that no longer shows a write. */
export interface Loss {
  write: { call: Call }
  read: Call
  answer: Outcome
}

/** Writes a new record through each writing skill, and lists every way in which it might be read. */
export async function writeRecords(
  context: RollbackContext,
  deployment: Deployment,
  pairs: Pairs,
): Promise<ReadBack[]> {
  const readBacks: ReadBack[] = []
  for (const pair of pairs.pairs.values()) {
    const write = context.library.skill(pair.skill.name) && (await writeOne(pairs, pair))
    if (!write) continue
    for (const { name: transport, costly } of deployment.transports.values()) {
      for (const view of costly ? pair.views.slice(0, 1) : pair.views) {
        const read = callFor(pairs, view, write)
        if (read)
          readBacks.push({
            route: `${pair.skill.name} ${view.skill.name} ${transport}`,
            write,
            view,
            read,
            transport,
          })
      }
    }
  }
  return readBacks
}

export async function readRecords(
  deployment: Deployment,
  readBacks: ReadBack[],
): Promise<{ shown: ReadBack[]; lost: Loss[] }> {
  const result = { shown: [] as ReadBack[], lost: [] as Loss[] }
  for (const readBack of readBacks) {
    const answer = await deployment.transports.get(readBack.transport)?.call(readBack.read)
    if (!answer || answer.kind === 'withheld') continue
    if (shows(readBack.view, readBack.write, answer)) result.shown.push(readBack)
    else result.lost.push({ write: readBack.write, read: readBack.read, answer })
  }
  return result
}

/** Those of `readBacks` whose route worked for another write too. */
export function onRoutesOf(proven: ReadBack[], readBacks: ReadBack[]): ReadBack[] {
  const routes = new Set(proven.map(({ route }) => route))
  return readBacks.filter(({ route }) => routes.has(route))
}

export function noteUnwritten(
  context: RollbackContext,
  pairs: Pairs,
  readBacks: ReadBack[],
  why: string,
): void {
  const covered = new Set(readBacks.map(({ write }) => write.call.skill))
  for (const skill of pairs.pairs.keys()) if (!covered.has(skill)) context.notChecked({ skill, reason: why })
}

/** One finding, since the skills of a library mostly share one store. */
export function reportLosses(context: RollbackContext, before: Loss[], after: Loss[]): void {
  const losses = [...before, ...after]
  const [first] = losses
  if (!first) return
  const when = [before.length > 0 && 'before', after.length > 0 && 'after'].filter(Boolean).join(' or ')
  const namesOf = (name: (loss: Loss) => string): string[] => [...new Set(losses.map(name))]
  const writers = namesOf(({ write }) => write.call.skill)
  context.report({
    code: 'data-lost-in-rollback',
    skill: writers.length === 1 ? writers[0] : undefined,
    message: `After the revert, ${namesOf(({ read }) => read.skill).join(', ')} cannot read the data that ${writers.join(', ')} wrote ${when} the deploy. The new version keeps it in a form or a place that the old one does not know, or the revert replaced it.`,
    input: first.read.args,
    observed: clip(first.answer.text, 500),
    reproduction: { before: [first.write.call] },
  })
}
