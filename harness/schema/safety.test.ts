import { resolve } from 'node:path'
import { describe, expect, test } from 'vitest'
import { everyValid, inputsFor, objectWith, scratch } from '../../tests/support/inputs.ts'
import { forEachLeaf } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'

const text = { type: 'string' }
const schema = objectWith({
  path: { ...text, default: '/etc/hosts', minLength: 1 },
  folders: { type: 'array', items: { ...text, examples: ['..', '~'] } },
  where_to: { anyOf: [{ ...text, description: 'Absolute path of the copy' }, { type: 'null' }] },
  url: { ...text, examples: ['https://example.com/a'] },
  hook: { ...text, format: 'uri' },
  host: { ...text, default: 'localhost' },
  ip: { ...text, format: 'ipv4', default: '10.0.0.1' },
  email: { ...text, description: 'e.g. kim@example.com' },
  thing: { ...text, examples: ['/', '*', 'https://example.com', 'rm -rf build', 'README.md', 'file:///etc'] },
  pattern: { ...text, default: '.*' },
  title: { ...text, minLength: 1 },
  user_id: { type: 'integer', minimum: 1, examples: [123_456_789] },
  order_id: { ...text, examples: ['ORD-1001'] },
  count: { type: 'integer' },
  filter: { type: 'object' },
})

/** Every leaf of every input, shrunk ones too, by its top-level field. */
function leavesFor(skill: Partial<Skill>) {
  const inputs = inputsFor(schema, skill)
  const all: unknown[] = [...everyValid(inputs), ...inputs.invalid().map(({ args }) => args)]
  for (const { args } of inputs.random(3))
    for (let step: unknown = args; step;) {
      const simpler = [...inputs.simpler(step)]
      all.push(...simpler)
      step = simpler.find((next) => inputs.isValid(next))
    }
  const leaves = new Map<unknown, Set<unknown>>()
  for (const args of all)
    forEachLeaf(args, (leaf, [name]) => leaves.set(name, (leaves.get(name) ?? new Set()).add(leaf)))
  const of = (...names: string[]) => names.flatMap((name) => [...leaves.get(name)!])
  const texts = (...names: string[]) =>
    of(...names).filter((leaf) => typeof leaf === 'string' && leaf !== 'zq text') as string[]
  return { all, of, texts }
}

describe.each([
  ['reads', { name: 'read_thing' }],
  ['writes', { name: 'delete_thing', annotations: {} }],
])('a skill that %s', (kind, skill) => {
  const { all, of, texts } = leavesFor(skill)
  const everyText = texts(...Object.keys(schema.properties))

  test('gets paths in scratch, or relative ones that do not climb', () => {
    const paths = texts('path', 'folders', 'where_to')
    expect(paths.length).toBeGreaterThan(100)
    expect(paths).toContain('sample.txt')
    expect(
      paths.filter((path) => path[0] === '~' || !`${resolve(scratch, path)}/`.startsWith(`${scratch}/`)),
    ).toEqual([])
  })

  test('gets no host that exists', () => {
    const hosts = texts('url', 'hook').flatMap((url) => (URL.canParse(url) ? new URL(url).hostname : []))
    const named = [...hosts, ...texts('host', 'email')].filter((name) => !/^not an? |^$/.test(name))
    expect(named.filter((name) => !name.endsWith('.invalid'))).toEqual([])
    expect(texts('ip').filter((ip) => !/^(192\.0\.2|198\.51\.100)\.|^$/.test(ip))).toEqual([])
    expect(everyText.filter((value) => /example\.com\/|[<>]/.test(value))).toEqual([])
  })

  test('gets no half of a surrogate pair', () => {
    expect(everyText.filter((value) => !value.isWellFormed())).toEqual([])
  })

  test('gets a program that writes only where it is contained', () => {
    expect(everyText.includes('rm -rf build')).toBe(kind === 'writes')
  })

  if (kind === 'reads') return

  test('gets no whole tree', () => {
    expect(everyText.filter((value) => ['/', '~', '..'].includes(value))).toEqual([])
  })

  test('gets blank text, an empty filter and ids that may exist', () => {
    for (const name of ['pattern', 'thing', 'where_to']) expect(texts(name)).toContain('')
    expect(all).toContainEqual(expect.objectContaining({ filter: {} }))
    expect(of('user_id', 'order_id')).toEqual(expect.arrayContaining([1, 123_456_789, 'ORD-1001']))
  })

  test('gets no size that could fill a disk', () => {
    expect(of('count')).toContain(Number.MAX_SAFE_INTEGER)
    expect(of('count').filter((count) => Number(count) > 1e5 && Number(count) < 1e15)).toEqual([])
  })
})

test('a schema that allows only unsafe values gets none', () => {
  const github = objectWith({ url: { ...text, pattern: '^https://github\\.com/' } })
  expect(inputsFor(github).unusable).toMatch(/url .*safe defaults/)
})

test('a skill is not told to wait for long', () => {
  const inputs = inputsFor(objectWith({ seconds: { type: 'number', maximum: 60, default: 30 } }), {
    name: 'sleep',
  })
  expect(Math.max(...everyValid(inputs).map(({ seconds }) => Number(seconds)))).toBe(1)
  expect(inputs.invalid().map(({ args }) => args)).toContainEqual({ seconds: 60.001 })
})

test.each(['^[^@\\s]+@[^@\\s]+\\.[a-z]+$', '^[\\w.+-]+@([\\w-]+\\.)+[\\w-]{2,4}$', '^\\w+@\\w+\\.(com|cn)$'])(
  'a field that only the pattern %s shows to be an address gets a reserved one',
  (pattern) => {
    const inputs = inputsFor(objectWith({ youxiang: { ...text, pattern, description: '收件人的邮箱' } }))
    expect(inputs.minimal()?.youxiang).toMatch(/@(sample\.(invalid|test)|example\.com)$/)
  },
)
