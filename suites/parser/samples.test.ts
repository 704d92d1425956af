import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { parseJson } from '../../harness/core/json.ts'
import { createInputs } from '../../harness/schema/index.ts'
import { packageFile } from '../../harness/system/files.ts'
import { builtInSkills } from './built-in-skills.ts'
import { kinds } from './kinds/index.ts'
import type { Kind } from './kinds/kind.ts'
import { begin, variantsOf } from './samples.ts'
import { originalsOf, subjectOf } from './subjects.ts'
import { bare, callDialects, type Dialect } from './text/dialects.ts'

const originals = builtInSkills.flatMap((skill) => {
  const inputs = createInputs(skill, { seed: 1, scratch: '/scratch' })
  return [false, true].flatMap((isOwn) => originalsOf(subjectOf(skill, inputs, isOwn)))
})
const samplesOf = (kind: Kind, dialect: Dialect) =>
  originals.flatMap((original) => variantsOf(begin(original, dialect), kind, 60))

describe.each(kinds)('$id $title', (kind) => {
  test('is valid JSON with the known value if, and only if, it is to be kept', () => {
    const samples = samplesOf(kind, bare)
    const inCalls = callDialects
      .filter(({ open }) => open === '')
      .slice(0, 2)
      .flatMap((dialect) => samplesOf(kind, dialect))
    expect(samples.length + inCalls.length).toBeGreaterThan(0)
    for (const { text, meant, harmless } of samples) {
      if (kind.verdict === 'keep') expect(JSON.parse(text)).toEqual(meant[0]?.arguments)
      else if (!/^(V|C[18]$|X2)/.test(kind.id))
        expect(parseJson(text)).toEqual(/^C[239]/.test(kind.id) ? harmless[0]?.[0]?.arguments : undefined)
    }
  })
})

test('every proper prefix of a value is tried', () => {
  const texts = new Set(
    samplesOf(
      kinds.find(({ id }) => id === 'T7')!,
      bare,
    ).map(({ text }) => text),
  )
  const whole = '{"to":"kim","cents":1250}'
  expect(Array.from(whole, (_, length) => whole.slice(0, length)).filter((text) => !texts.has(text))).toEqual(
    [''],
  )
  expect(texts.has(whole)).toBe(false)
})

test('the manual lists every kind with its verdict', () => {
  const manual = readFileSync(packageFile('docs/suites/parser.md'), 'utf8')
  const rows = Array.from(manual.matchAll(/^\| ([A-Z]\d+b?) +\| (.+?) +\| (\w+) +\|/gm), (row) =>
    row.slice(1).join(' '),
  )
  expect(rows.sort()).toEqual(kinds.map(({ id, title, verdict }) => `${id} ${title} ${verdict}`).sort())
})
