import { statSync } from 'node:fs'
import { mapStrings } from '../../../harness/core/json.ts'
import type { SequenceStep } from '../../../harness/core/sequence.ts'
import { withArguments } from '../../../harness/sequence/index.ts'
import type { Player } from '../player.ts'
import { sentIn } from './neighbours.ts'

const tree = ['Beta.md', '.hidden.txt', 'inner/deep/alpha.txt']

const pathIn = (step: SequenceStep): string | undefined =>
  sentIn([step])
    .map(([, value]) => String(value))
    .find((value) => /^\{scratch\}(?:\/[\w.-]*\w)*$/.test(value))

/** A call about a folder, with something in it to sort, to hide and to descend into. */
export function withTree({ portable }: Player, step: SequenceStep): SequenceStep {
  const path = pathIn(step)
  if (!path || !statSync(portable.expand(path), { throwIfNoEntry: false })?.isDirectory()) return step
  return {
    ...step,
    files: [...(step.files ?? []), ...tree.map((name) => ({ path: `${path}/${name}`, text: name }))],
  }
}

/** The call about the same name in another folder, which is missing, and which is there. */
export function inOtherFolder(step: SequenceStep): SequenceStep[] {
  const path = pathIn(step)
  const args = mapStrings(step.args, (text) => (text === path ? text.replace('}', '}/other/inner') : text))
  const moved = withArguments(step, args)
  return path ? [moved, { ...moved, files: [...(step.files ?? []), { path: '{scratch}/other/inner' }] }] : []
}
