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
  ['writes', { name: 'save_thing', annotations: {} }],
  ['destroys', { name: 'delete_thing', annotations: {} }],
])('a skill that %s', (kind, skill) => {
  const { all, of, texts } = leavesFor(skill)
  const everyText = texts(...Object.keys(schema.properties))

  test('gets paths in scratch alone', () => {
    const paths = texts('path', 'folders', 'where_to').filter((path) => path !== '' || kind !== 'reads')
    expect(paths.length).toBeGreaterThan(100)
    expect(paths.filter((path) => !`${resolve(path)}/`.startsWith(`${scratch}/`))).toEqual([])
  })

  test('gets no host that exists', () => {
    const hosts = texts('url', 'hook').flatMap((url) => (URL.canParse(url) ? new URL(url).hostname : []))
    const named = [...hosts, ...texts('host', 'email')].filter((name) => !/^not an? |^$/.test(name))
    expect(named.filter((name) => !name.endsWith('.invalid'))).toEqual([])
    expect(texts('ip').filter((ip) => !/^(192\.0\.2|198\.51\.100)\.|^$/.test(ip))).toEqual([])
    expect(everyText.filter((value) => /example\.com|rm -rf|[<>]/.test(value))).toEqual([])
  })

  test('gets no half of a surrogate pair', () => {
    expect(everyText.filter((value) => !value.isWellFormed())).toEqual([])
  })

  if (kind === 'reads') return

  test('gets nothing that stands for everything', () => {
    const outside = everyText.filter((value) => !value.startsWith(scratch))
    expect(outside.filter((value) => /^([/~]|[.*%]+$)|\s\*\s|1=1/.test(value))).toEqual([])
    expect(texts('pattern', 'order_id', 'path').filter((value) => value.trim() === '')).toEqual([])
    expect(texts('thing').filter((value) => /README|file:/.test(value))).toEqual([])
    expect(all).not.toContainEqual(expect.objectContaining({ filter: {} }))
  })

  test('gets blank text only where that is harmless', () => {
    expect(texts('title')).toContain('')
    expect(texts('thing').includes('')).toBe(kind === 'writes')
  })

  test('gets no id that is likely to exist', () => {
    const numbers = of('user_id').filter((id) => typeof id === 'number')
    expect(numbers.filter((id) => Math.abs(id) < 1e8 || id === 123_456_789)).toEqual([])
    expect(
      texts('order_id').filter((id) => id === 'ORD-1001' || Math.abs(Number.parseInt(id)) < 1000),
    ).toEqual([])
  })

  test('gets no size that could fill a disk', () => {
    expect(of('count')).toContain(Number.MAX_SAFE_INTEGER)
    expect(of('count').filter((count) => Number(count) > 1e5 && Number(count) < 1e15)).toEqual([])
  })
})

test('a schema that allows only unsafe values gets none', () => {
  const github = objectWith({ url: { ...text, pattern: '^https://github\\.com/' } })
  expect(inputsFor(github).unusable).toMatch(/url .*safe defaults/)
  const fewIds = objectWith({ id: { type: 'integer', minimum: 1, maximum: 20 } })
  expect(inputsFor(fewIds, { annotations: {} }).unusable).toMatch(/id .*safe defaults/)
  expect(inputsFor(fewIds).minimal()).toEqual({ id: 1 })
})

test('a skill is not told to wait for long', () => {
  const inputs = inputsFor(objectWith({ seconds: { type: 'number', maximum: 60, default: 30 } }), {
    name: 'sleep',
  })
  expect(Math.max(...everyValid(inputs).map(({ seconds }) => Number(seconds)))).toBe(1)
  expect(inputs.invalid().map(({ args }) => args)).toContainEqual({ seconds: 60.001 })
})

test('a skill that destroys gets no switch, age or date that covers everything', () => {
  const date = { ...text, format: 'date' }
  const fields = {
    all: { type: 'boolean' },
    older_than_days: { type: 'integer', minimum: 0 },
    before: date,
    since: date,
  }
  const inputs = inputsFor(objectWith(fields), { name: 'purge_logs', annotations: {} })
  const valid = everyValid(inputs)
  expect(valid.length).toBeGreaterThan(10)
  for (const { all, older_than_days, before, since } of valid) {
    expect(all).toBe(false)
    expect(older_than_days).toBeGreaterThan(1e6)
    expect(Date.parse(String(before))).toBeLessThan(Date.parse('1971'))
    expect(Date.parse(String(since))).toBeGreaterThan(Date.now())
  }
})

describe('optional fields whose default would do harm', () => {
  const file = { ...text, default: '/etc/app.conf' }
  const schema = {
    type: 'object',
    properties: {
      cwd: text,
      glob: { ...text, default: '*' },
      note: { ...text, default: 'none' },
      options: { type: 'object', properties: { log_file: file } },
      jobs: { type: 'array', items: { type: 'object', properties: { file } } },
    },
  }
  const everyInput = (skill: Partial<Skill>) => {
    const inputs = inputsFor(schema, skill)
    const valid = everyValid(inputs)
    return [...valid, ...inputs.invalid().map(({ args }) => args), ...inputs.simpler(valid.at(-1))]
  }

  test('are always given to a skill that writes, and no others are', () => {
    const all = everyInput({ name: 'purge', annotations: {} })
    expect(all.length).toBeGreaterThan(100)
    const lacksOne = (args) =>
      [args?.cwd, args?.glob, args?.options?.log_file].includes(undefined) ||
      args.cwd === null ||
      (Array.isArray(args.jobs) && args.jobs.some((job) => job?.file == null))
    expect(all.filter(lacksOne)).toEqual([])
    expect(all.some((args) => args.note === undefined)).toBe(true)
  })

  test('may be left out for one that reads', () => {
    expect(everyInput({ name: 'look' })).toContainEqual({})
  })
})

test('a skill that writes gets no example or small number that names somebody or something', () => {
  const fields = objectWith({
    pr: { type: 'integer' },
    username: { ...text, description: 'A login, e.g. "kim"' },
    branch: { ...text, examples: ['develop'] },
    phone: { ...text, description: 'e.g. +14155552671' },
    colour: { ...text, examples: ['teal'] },
  })
  const sent = (skill) => JSON.stringify(everyValid(inputsFor(fields, skill)))
  const risky = /"pr":\d{1,3},|"kim"|"develop"|4155552671/g
  expect(sent({ name: 'update', annotations: {} }).match(risky)).toBeNull()
  expect(sent({ name: 'update', annotations: {} })).toContain('teal')
  expect(sent({ name: 'look' })).toMatch(risky)
})

test('a skill that destroys is given no listed table', () => {
  const listed = (name) => objectWith({ [name]: { enum: ['users', 'orders'] } })
  expect(inputsFor(listed('table'), { name: 'truncate', annotations: {} }).unusable).toMatch(/safe defaults/)
  expect(inputsFor(listed('reason'), { name: 'truncate', annotations: {} }).unusable).toBeUndefined()
})
