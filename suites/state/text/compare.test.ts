import { stringify } from 'yaml'
import { describe, expect, it } from 'vitest'
import { outcomeOfResult } from '../../../harness/oracle/refusals.ts'
import { readBack, written } from './compare.ts'
import { samples } from './samples.ts'

const kindOf = (text, show) => {
  const framed = { start: 'zqbbbbbbb', text, end: 'zqbbbbbbc' }
  return readBack(outcomeOfResult(show(written(framed))), framed).kind
}
const html = (text) => text.replace(/[&<>"']/g, (mark) => `&#x${mark.charCodeAt(0).toString(16)};`)
const ascii = (text) =>
  text.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)

describe.each(samples)('$name', ({ text }) => {
  it('is intact in every fair form', () => {
    const forms = {
      field: (body) => ({ notes: [{ id: 1, preview: body.slice(0, 14), body }] }),
      wrappedJson: (body) => ({ result: JSON.stringify({ body }) }),
      jsonInProse: (body) => `Found: ${ascii(JSON.stringify(body))}`,
      html: (body) => `<p>${html(body).replaceAll('\n', '<br>')}</p>`,
      csv: (body) => `1,"${body.replaceAll('"', '""')}"`,
      table: (body) => `| ${body.replaceAll('|', '\\|').replaceAll('\n', ' ↵ ')} |`,
      yaml: (body) => stringify({ body }, { defaultStringType: 'QUOTE_SINGLE' }),
      numbered: (body) =>
        body
          .split('\n')
          .map((line, at) => `  ${at + 1}\t${line}`)
          .join('\n'),
      gutter: (body) => body.replace(/^/gm, (_, at) => `L${String(at).padStart(3)} │ `),
      typographic: (body) => body.replaceAll("'", '’').replace(/"(.*)"/, '“$1”'),
      lines: (body) => body.split('\n'),
      folded: (body) => body.toLowerCase().normalize('NFD'),
    }
    for (const [name, form] of Object.entries(forms)) expect(kindOf(text, form), name).toBe('intact')
  })
})

it.each([
  ['a & b', (body) => html(html(body)), 'changed'],
  ["it's", (body) => ({ body: body.replaceAll("'", "''") }), 'changed'],
  ['café', (body) => Buffer.from(body).toString('latin1'), 'changed'],
  ['a\\new', (body) => ({ body: body.replaceAll('\\n', '\n') }), 'changed'],
  ['one\ntwo', (body) => body.replaceAll('\n', ''), 'changed'],
  ['a, b', (body) => body.split(',')[0], 'cut'],
  ['a', () => 'nothing', 'absent'],
])('sees damage to %j', (text, show, kind) => expect(kindOf(text, show)).toBe(kind))
