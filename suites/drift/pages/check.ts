import type { PageSource } from '../../../harness/core/settings/drift.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { clip, plural } from '../../../harness/evidence/text.ts'
import type { Context } from '../codes.ts'
import { describeEdit } from '../describe.ts'
import { type Page, type Passage, passagesOnlyIn } from './passages.ts'

const maxSections = 20
const maxText = 4000

/** One warning for each section whose passages changed. */
export function checkPage(context: Context, source: PageSource, before: Page, after: Page): void {
  const byHeading = (passages: Passage[]): Map<string, Passage[]> =>
    groupBy(passages, ({ heading }) => heading)
  const added = byHeading(passagesOnlyIn(after, before))
  // Old entries leave a changelog's first page.
  const removed = byHeading(source.changelog ? [] : passagesOnlyIn(before, after))
  const textOf = (passages: Passage[] = []): string =>
    clip(passages.map(({ text }) => text).join('\n'), maxText)
  const headings = [...new Set([...added.keys(), ...removed.keys()])]
  context.count(1)
  for (const heading of headings.slice(0, maxSections)) {
    const [was, is] = [textOf(removed.get(heading)), textOf(added.get(heading))]
    context.report({
      code: 'docs-changed',
      place: `${source.name} ${heading}`,
      message: `${source.page}${heading && `, under "${heading}"`}: ${describeEdit(was, is)}.`,
      diff: [
        { label: 'locked', text: was },
        { label: 'now', text: is },
      ],
    })
  }
  if (headings.length > maxSections)
    context.show({
      kind: 'note',
      text: `${source.page} changed in ${plural(headings.length - maxSections, 'more section')}. Run \`skillgate lock\` and read the diff of its record.`,
    })
}
