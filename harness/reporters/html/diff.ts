import { createRequire } from 'node:module'
import type { Side } from '../../core/finding.ts'
import { clip } from '../../evidence/text.ts'
import { markup, type Content, type Markup } from '../markup.ts'

const sideLength = 6000
/** Past this many changed words, marks would cover everything and take long to find. */
const maxEditLength = 200

export function sideBySide([left, right]: [Side, Side]): Markup {
  // Most reports hold no diff, and every run renders one.
  const { diffWordsWithSpace } = createRequire(import.meta.url)('diff') as typeof import('diff')
  const [before, after] = [clip(left.text, sideLength), clip(right.text, sideLength)]
  const changes = diffWordsWithSpace(before, after, { maxEditLength })
  const leftText = changes?.map(
    ({ added, removed, value }) => !added && (removed ? markup`<del>${value}</del>` : value),
  )
  const rightText = changes?.map(
    ({ added, removed, value }) => !removed && (added ? markup`<ins>${value}</ins>` : value),
  )
  const side = ({ label }: Side, text: Content): Markup =>
    markup`<figure><figcaption>${label}</figcaption><pre>${text}</pre></figure>`
  return markup`<div class="diff">${side(left, leftText ?? before)}${side(right, rightText ?? after)}</div>`
}
