import { extname } from 'node:path'
import type { SampleFile } from '../../core/sequence.ts'

/** Each has the structure of its format, and marks that mean something to a renderer. */
const writers = {
  md: (mark) => `---
title: Plan ${mark}
tags: [travel, draft]
---

# Plan ${mark}

Some *stress*, **bold** and \`code\`, a [link](https://docs.invalid/a_b) and [[Other note]]. #travel

## Steps

- [ ] Pack the bags
- [x] 订票
  1. Window seat

> It costs $5 & more <today>.

| Item | Count |
| ---- | ----: |
| Tea  |     2 |

\`\`\`sh
# not a heading
echo done
\`\`\`

## Notes

The last line of ${mark}.
`,
  txt: (mark) =>
    `First line of ${mark}\n\n\tAn indented line, with a tab\nA repeated line\nA repeated line\n第六行：你好\nLast line\n`,
  csv: (mark) => `id,name,city,amount,joined
1,${mark},London,12.5,2024-01-15
2,"Lee, Kim",上海,7,2024-02-29
3,"Sam ""Red""",London,,2023-12-31
4,Ana,Paris,-300,2024-03-01
4,Ana,Paris,-300,2024-03-01
`,
  json: (mark) =>
    `${JSON.stringify(
      {
        name: mark,
        count: 2,
        active: true,
        owner: null,
        items: [
          { id: 1, city: 'Paris', price: 12.5, tags: ['a', 'b'] },
          { id: 2, city: 'London', price: 7, note: '说 "hi"\n' },
          { id: 3, city: 'Paris', price: -3, tags: [] },
          { id: 4, price: null },
          { id: 5, city: 'Lima', price: 41 },
          { id: 6, city: 'Oslo', price: 7 },
        ],
        sizes: [3, 7, 2, 7.5, 19, 0],
        address: { city: 'London', floor: 2 },
      },
      null,
      2,
    )}\n`,
  jsonl: (mark) => `{"id":1,"name":"${mark}"}\n{"id":2,"name":"Ana","tags":["a"]}\n`,
  yaml: (mark) =>
    `# Settings\nname: ${mark}\ncount: 2\nitems:\n  - id: 1\n    tags: [a, b]\n  - id: 2\n    note: |\n      two\n      lines\n`,
  toml: (mark) => `# Settings\nname = "${mark}"\n\n[server]\nport = 8080\ntags = ["a", "b"]\n`,
  html: (mark) =>
    `<!doctype html>\n<html>\n<head><title>${mark}</title></head>\n<body>\n  <h1 id="top">Tea &amp; cake</h1>\n  <p class="lead">See <a href="/more">more</a>.<br></p>\n  <ul><li>One</li><li>二</li></ul>\n  <table><tr><th>Item</th></tr><tr><td>Tea</td></tr></table>\n</body>\n</html>\n`,
  xml: (mark) =>
    `<?xml version="1.0"?>\n<items name="${mark}">\n  <item id="1">Tea &amp; cake</item>\n  <item id="2"><![CDATA[a < b]]></item>\n</items>\n`,
  py: (mark) =>
    `"""Totals."""\n\n\nclass Basket:\n    def total(self, items):\n        # Skip what is free\n        if not items:\n            return 0\n        return sum(item["price"] for item in items)\n\n\ndef ${mark}(name):\n    return f"Hello, {name}\\n"\n`,
  js: (mark) =>
    `// Totals\nexport function ${mark}(items) {\n  if (items.length === 0) {\n    return 0\n  }\n  return items.reduce((sum, { price }) => sum + price, 0)\n}\n\nconst label = \`$\{1 + 1} items\`\n`,
} satisfies Record<string, (mark: string) => string>

const onePixel =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=='
const aliases: Record<string, Format> = {
  markdown: 'md',
  yml: 'yaml',
  python: 'py',
  javascript: 'js',
  typescript: 'js',
  ts: 'js',
  htm: 'html',
  ini: 'toml',
}

export type Format = keyof typeof writers

export const formats = Object.keys(writers) as Format[]

function formatNamed(word: string): Format | undefined {
  return (
    formats.find((format) => format === word) ?? (Object.hasOwn(aliases, word) ? aliases[word] : undefined)
  )
}

export function formatsNamedIn(text: string): Format[] {
  return [
    ...new Set(
      text
        .toLowerCase()
        .match(/[a-z]+/g)
        ?.flatMap((word) => formatNamed(word) ?? []),
    ),
  ]
}

export const documentOf = (format: Format, mark: string): string => writers[format](mark)

/** A file of the format that its name promises. */
export function sampleFileAt(path: string, mark: string): SampleFile {
  const ending = extname(path).slice(1).toLowerCase()
  return ending === 'png'
    ? { path, base64: onePixel }
    : { path, text: documentOf(formatNamed(ending) ?? 'txt', mark) }
}

/** Whether it is a folder, or anything but a whole text. */
export const isOdd = ({ text }: SampleFile): boolean => !text?.endsWith('\n')

/** The file as people and programs also leave it: empty, from Windows, cut off, long, and not as UTF-8. */
export function oddities({ path, text = '' }: SampleFile): SampleFile[] {
  const texts = [
    '',
    `\ufeff${text.trimEnd().replaceAll('\n', '\r\n')}`,
    text
      .slice(0, text.length / 3)
      .toWellFormed()
      .trimEnd(),
    text.repeat(30),
  ]
  const bytes = Buffer.from('caf\xe9\0\xff\n', 'latin1')
  return [...texts.map((odd) => ({ path, text: odd })), { path, base64: bytes.toString('base64') }]
}
