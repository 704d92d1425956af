import { isDeepStrictEqual } from 'node:util'
import { parseJson } from '../../harness/core/json.ts'

/** A known way in which a value is damaged on its way through a platform. */
export interface Damage {
  name: string
  hint: string
}

type Test = (sent: unknown, got: unknown) => boolean

const ofText =
  (test: (sent: string, got: string) => boolean): Test =>
  (sent, got) =>
    typeof sent === 'string' && typeof got === 'string' && test(sent, got)

const beyondAscii = (text: string): string => text.replace(/[\0-\x7f]+/g, '')
const squeezed = (text: string): string => text.replace(/\s+/g, '')
const zoneOf = (text: string): string | undefined => /\d\d:\d\d(?:\.\d+)?(Z|[+-]\d\d:\d\d)$/.exec(text)?.[1]

export const falsyLost: Damage = {
  name: 'it is taken to be absent',
  hint: 'Test for undefined, as ?? does, and not for truth, as || does: 0, false and "" are values.',
}

export const cutShort: Damage = {
  name: 'it is cut short',
  hint: 'Pass the whole value on, and let validation refuse one that is too long.',
}

export const mangled: Damage = {
  name: 'characters beyond ASCII are mangled',
  hint: 'Decode the whole request as UTF-8, once, and do not normalise it.',
}

const bySchema = "Convert text by its field's type in the schema, not by what it looks like."

const kinds: [Damage, Test][] = [
  [
    { name: '"false" is read as true', hint: 'Compare the text with "true". Any text but "" is truthy.' },
    (sent, got) => sent === false && got === true,
  ],
  [
    { name: 'a number is left as text', hint: bySchema },
    (sent, got) => typeof sent === 'number' && typeof got === 'string',
  ],
  [
    { name: 'a boolean is left as text', hint: bySchema },
    (sent, got) => typeof sent === 'boolean' && typeof got === 'string',
  ],
  [
    falsyLost,
    (sent, got) =>
      (sent === 0 || sent === false || sent === '') && (got == null || typeof got === typeof sent),
  ],
  [
    { name: 'it is left as JSON text', hint: 'Lists and objects arrive as JSON in a string. Parse them.' },
    (sent, got) =>
      typeof sent === 'object' && typeof got === 'string' && isDeepStrictEqual(parseJson(got), sent),
  ],
  [
    { name: 'the fraction is lost', hint: 'Read the number with Number or float, not with parseInt or int.' },
    (sent, got) =>
      typeof sent === 'number' &&
      !Number.isInteger(sent) &&
      Number.isInteger(got) &&
      Math.abs(Number(got) - sent) < 1,
  ],
  [
    {
      name: 'a long id is rounded',
      hint: 'Keep ids as text. A JavaScript number holds only 15 digits for certain.',
    },
    (sent, got) =>
      typeof sent === 'string' &&
      /^\d{16,}$/.test(sent) &&
      Number(got) === Number(sent) &&
      String(got) !== sent,
  ],
  [
    { name: 'text is read as another type', hint: bySchema },
    (sent, got) => typeof sent === 'string' && got !== undefined && typeof got !== 'string',
  ],
  [
    { name: 'it is cut at "="', hint: 'Split an option at its first "=" only.' },
    ofText((sent, got) => sent.startsWith(`${got}=`)),
  ],
  [
    { name: 'the time zone is lost', hint: 'Pass a date-time on as text. A Date forgets its offset.' },
    ofText(
      (sent, got) => zoneOf(sent) !== undefined && /\d\d[:-]\d\d/.test(got) && zoneOf(sent) !== zoneOf(got),
    ),
  ],
  [
    {
      name: 'entities are left in it',
      hint: 'Slack writes &, < and > as entities. Undo that once on the way in, and escape once on the way out.',
    },
    ofText(
      (sent, got) => sent === got.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&'),
    ),
  ],
  [
    { name: 'its case is changed', hint: 'Fold the case of the command alone, not of its arguments.' },
    ofText((sent, got) => sent.toLowerCase() === got.toLowerCase()),
  ],
  [
    { name: 'its spaces are changed', hint: 'Do not trim, split or join the text of a value.' },
    ofText((sent, got) => squeezed(sent) === squeezed(got)),
  ],
  [cutShort, ofText((sent, got) => got.length >= 20 && sent.startsWith(got))],
  [
    cutShort,
    (sent, got) =>
      Array.isArray(sent) &&
      Array.isArray(got) &&
      got.length >= 5 &&
      isDeepStrictEqual(sent.slice(0, got.length), got),
  ],
  [mangled, ofText((sent, got) => beyondAscii(sent) !== beyondAscii(got))],
]

export function damageOf(sent: unknown, got: unknown): Damage | undefined {
  return kinds.find(([, test]) => test(sent, got))?.[0]
}
