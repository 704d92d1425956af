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

/** The call about a path in another folder, and on files that readers stumble on: empty, cut short, large, no text. */
export function withOtherFiles(step: SequenceStep): SequenceStep[] {
  const { files = [] } = step
  const path = pathIn(step)
  const moved = withArguments(
    step,
    mapStrings(step.args, (text) => (text === path ? text.replace('}', '}/other') : text)),
  )
  const elsewhere = path ? [moved, { ...moved, files: [...files, { path: '{scratch}/other' }] }] : []
  const sample = files.findLast(({ text }) => text)
  const text = sample?.text
  if (!text) return elsewhere
  const texts = [
    '',
    text.slice(0, text.length / 2),
    text.trimEnd().replaceAll('\n', '\r\n'),
    text.padEnd(1500, text),
  ]
  const others = [...texts.map((other) => ({ text: other })), { base64: '//4AgA==' }].map((content) => ({
    ...step,
    files: files.map((file) => (file === sample ? { path: file.path, ...content } : file)),
  }))
  return [...elsewhere, ...others]
}
