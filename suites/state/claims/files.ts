import type { Call } from '../../../harness/core/call.ts'
import type { FileChange } from '../../../harness/core/effects.ts'
import type { Severity } from '../../../harness/core/finding.ts'
import { parseJson } from '../../../harness/core/json.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import { names, watchDataFiles } from '../../../harness/inference/files.ts'
import { isDatabase } from '../../../harness/lexicon/files.ts'
import { readCountsToo } from '../../../harness/lexicon/ignore-rules.ts'
import { changeBetween, risesIn } from '../changes.ts'
import type { StateContext } from '../context.ts'

interface Touch {
  call: Call
  file: FileChange
  /** What the file held before and after, if it was `known`. */
  contents: (Buffer | undefined)[]
}

async function touchesOf(
  context: StateContext,
  skills: readonly Skill[],
  known: readonly string[],
): Promise<Touch[]> {
  const { effects, knowledge, library } = context
  const touches: Touch[] = []
  for (const skill of skills) {
    const args = await knowledge.fresh(skill)
    if (!args) continue
    const call = { skill: skill.name, args }
    const before = new Map(known.map((path) => [path, effects.read(path)]))
    const { files } = await watchDataFiles(context, () => library.call(call))
    for (const file of files)
      touches.push({ call, file, contents: [before.get(file.path), effects.read(file.path)] })
  }
  return touches
}

/** None for a file that is as it was, but for timestamps and counts. A new file may be a cache under any name. */
function severityOf({ call, file, contents: [before, after] }: Touch): Severity | undefined {
  // Opening a database makes it, and its journal comes and goes. Its rows are watched through the reads.
  if (isDatabase(file.path)) return undefined
  const isNamed = names(call, file)
  if (file.change === 'deleted') return 'error'
  if (!before || !after) return isNamed ? 'error' : after && after.length > 2 ? 'warning' : undefined
  const [then, now] = [before, after].map((content) => parseJson(String(content)) ?? String(content))
  const change = changeBetween(then, now, readCountsToo)
  if (!change || risesIn(change).length > 0) return undefined
  return isNamed || change.came.length === 0 ? 'error' : 'warning'
}

/** Whether a writer's markers account for the changes, so that none can be what a read does only the first time. */
export function areAllWrites(
  { effects }: Pick<StateContext, 'effects'>,
  files: readonly FileChange[],
): boolean {
  return files.every(({ path }) => isDatabase(path) || /zq[a-z]{7}/.test(String(effects.read(path))))
}

/** A read-only skill may write logs and caches, and no other file. A change that is made only once needs a fresh state to show. */
export async function checkFilesOfReads(
  context: StateContext,
  skills: readonly Skill[],
  needsFreshState: boolean,
): Promise<void> {
  const readers = skills.filter((skill) => !mayWrite(skill))
  if (readers.length === 0 || context.library.info.remote) return
  if (needsFreshState) await context.reset()
  const first = await touchesOf(context, readers, [])
  if (first.length === 0) return
  const known = first.map(({ file }) => file.path)
  await context.reset()
  const again = await touchesOf(context, readers, known)
  // What the first call of any kind sets up is no act of this skill's.
  const [opener] = again
  const others = readers.filter(({ name }) => name !== opener?.call.skill)
  const mayBeSetUp = opener?.file.change === 'created' && others.length > 0
  const setUp = mayBeSetUp ? await context.reset().then(() => touchesOf(context, others, [])) : []
  for (const touch of again) {
    const { call, file } = touch
    const isSetUp =
      file.change === 'created' &&
      setUp.some((other) => other.file.path === file.path && other.call.skill !== call.skill)
    const severity = severityOf(touch)
    if (!severity || isSetUp) continue
    context.report({
      code: 'read-only-writes',
      severity,
      skill: call.skill,
      message: `It claims readOnlyHint, but the call has ${file.change} ${file.path}.`,
      input: call.args,
      reproduction: { before: context.knowledge.prerequisites(call.args, call.skill) },
    })
  }
}
