import { unpaired } from '../unpaired.ts'

/** A page as text: its sentences, list items and table rows, under their headings. */
export interface Page {
  sections: { heading: string; passages: string[] }[]
}

const month = String.raw`(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`
const day = String.raw`\d{1,2}(?:st|nd|rd|th)?`
const moments = new RegExp(
  [
    String.raw`\d{4}[-/.]\d\d?[-/.]\d\d?(?:T[\d:.]+Z?)?`,
    String.raw`\d\d?[/.]\d\d?[/.]\d{4}`,
    String.raw`\b(?:${day} ${month}|${month} ${day}|${month}),? \d{4}`,
    String.raw`\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?(?: UTC| GMT)?`,
    String.raw`\b(?:\d+|an?) (?:second|minute|hour|day|week|month|year)s? ago|\btoday|\byesterday`,
  ].join('|'),
  'gi',
)
const stampWords =
  /^(?:this|page|was|last|updated?|modified|edited|reviewed|revised|published|generated|built|posted|date|as|of|on|at|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)$/i

/** "Last updated on 3 May 2026" is no rule. "Version 9 ends on 3 May 2026" is one. */
function isStamp(passage: string): boolean {
  if (/^(©|copyright\b)/i.test(passage)) return true
  const rest = passage.replace(moments, '')
  const words = rest.replace(/\bby .*/i, '').match(/[\p{L}\p{N}]+/gu) ?? []
  return (rest !== passage || words.length === 0) && words.every((word) => stampWords.test(word))
}

function tidy(line: string): string {
  return line
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .trim()
    .replaceAll('\t', ' | ')
    .replace(/\s+/g, ' ')
}

const sentences = new Intl.Segmenter('en', { granularity: 'sentence' })
/** The segmenter's time grows with the square of a line's length. */
const maxSegmented = 10_000

function passagesIn(line: string): string[] {
  if (line.includes(' | ')) return [line]
  if (line.length > maxSegmented) return line.split(/(?<=[.!?]) /)
  return Array.from(sentences.segment(line), ({ segment }) => segment.trim())
}

/** From text as a browser lays it out, with tabs between cells. Sentences survive a change of paragraphs. */
export function pageOf(text: string, headings: string[]): Page {
  const isHeading = new Set(headings.map(tidy))
  const sections: Page['sections'] = [{ heading: '', passages: [] }]
  for (const line of text.split('\n').map(tidy).filter(Boolean)) {
    if (isHeading.has(line)) sections.push({ heading: line, passages: [] })
    else
      for (const passage of passagesIn(line)) if (!isStamp(passage)) sections.at(-1)!.passages.push(passage)
  }
  return { sections: sections.filter(({ passages }) => passages.length > 0) }
}

export interface Passage {
  heading: string
  text: string
}

/** What `page` says more often than `other` does. A passage that only moved is in neither. */
export function passagesOnlyIn(page: Page, other: Page): Passage[] {
  const [mine, theirs] = [passagesOf(page), passagesOf(other)]
  // Those that stayed under their heading are paired first, so that a repeated row is blamed on the right table.
  const inPlace = ({ heading, text }: Passage): string => `${heading}\n${text}`
  return unpaired(unpaired(mine, theirs, inPlace), unpaired(theirs, mine, inPlace), ({ text }) => text)
}

function passagesOf({ sections }: Page): Passage[] {
  return sections.flatMap(({ heading, passages }) => passages.map((text) => ({ heading, text })))
}
