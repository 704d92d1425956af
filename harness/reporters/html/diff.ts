import { createRequire } from 'node:module'
import type { Side } from '../../core/finding.ts'
import { clip } from '../../evidence/text.ts'
import { markup, type Content, type Markup } from '../markup.ts'

const sideLength = 6000
/** Past this many changed words, marks would cover everything and take long to find. */
const maxEditLength = 200
const contextLines = 3

type Change = { added?: boolean; removed?: boolean; value: string }

/** A snapshot's answer may be long, and differ in one line. */
function folded({ value }: Change, isFirst: boolean, isLast: boolean): Content {
  const lines = value.split('\n')
  const [head, tail] = [isFirst ? 0 : contextLines + 1, isLast ? 0 : contextLines + 1]
  const hidden = lines.length - head - tail
  if (hidden < 3) return value
  const fold = markup`<i class="muted">⋯ ${hidden} equal lines</i>`
  const [before, after] = [lines.slice(0, head), lines.slice(lines.length - tail)]
  return [before.map((line) => `${line}\n`), fold, after.map((line) => `\n${line}`)]
}

export function sideBySide([left, right]: [Side, Side]): Markup {
  // Most reports hold no diff, and every run renders one.
  const { diffWordsWithSpace, diffLines } = createRequire(import.meta.url)('diff') as typeof import('diff')
  const [before, after] = [clip(left.text, sideLength), clip(right.text, sideLength)]
  const changes: Change[] | undefined =
    diffWordsWithSpace(before, after, { maxEditLength }) ?? diffLines(before, after, { maxEditLength })
  const same = (change: Change, at: number): Content =>
    changes!.length > 1 ? folded(change, at === 0, at === changes!.length - 1) : change.value
  const leftText = changes?.map(
    (change, at) => !change.added && (change.removed ? markup`<del>${change.value}</del>` : same(change, at)),
  )
  const rightText = changes?.map(
    (change, at) => !change.removed && (change.added ? markup`<ins>${change.value}</ins>` : same(change, at)),
  )
  const side = ({ label }: Side, text: Content): Markup =>
    markup`<figure><figcaption>${label}</figcaption><pre>${text}</pre></figure>`
  return markup`<div class="diff">${side(left, leftText ?? before)}${side(right, rightText ?? after)}</div>`
}
