import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, it, onTestFinished } from 'vitest'
import { printJson, readSnapshots, writeSnapshots } from './store.ts'

function folderWith(files: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'skillgate-test-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text)
  return folder
}

const snapshotOf = (skill: string) => ({ skill, schema: '', sequences: [{ steps: [{ skill, args: {} }] }] })
const fileOf = (content: object) => JSON.stringify({ formatVersion: 1, ...content }, null, 2)

it('prints any value as JSON', () => {
  fc.assert(
    fc.property(
      fc.jsonValue(),
      (value) => JSON.stringify(JSON.parse(printJson(value))) === JSON.stringify(value),
    ),
    { seed: 1 },
  )
})

it('gives every skill a file of its own inside the folder', async () => {
  const folder = folderWith()
  const names = ['get', 'GET', '../up', '.uncovered', '查询订单', 'a/b', 'a_b']
  await writeSnapshots(folder, await readSnapshots(folder), {
    snapshots: names.map(snapshotOf),
    uncovered: [],
  })
  expect(new Set(readdirSync(folder).map((name) => name.toLowerCase())).size).toBe(names.length)
  expect((await readSnapshots(folder)).snapshots.map(({ skill }) => skill).sort()).toEqual(names.sort())
})

it('leaves a file as git or an editor saved it, and removes that of a skill that is gone', async () => {
  const saved = `\ufeff${fileOf(snapshotOf('get')).replaceAll('\n', '\r\n')}`
  const folder = folderWith({ 'get.json': saved, 'old.json': fileOf(snapshotOf('old')), 'README.md': '' })
  await writeSnapshots(folder, await readSnapshots(folder), { snapshots: [snapshotOf('get')], uncovered: [] })
  expect(readdirSync(folder).sort()).toEqual(['README.md', 'get.json'])
  expect(readFileSync(join(folder, 'get.json'), 'utf8')).toBe(saved)
})

it.each([
  ['a later format', '{ "formatVersion": 2 }', /formatVersion 2.*Upgrade/],
  ['another kind of file', '{ "name": "tools" }', /is no snapshot/],
  ['a merge conflict', '{\n<<<<<<< HEAD\n}', /not valid JSON.*line 2/],
  [
    'a sample file outside {scratch}',
    fileOf({
      ...snapshotOf('get'),
      sequences: [{ steps: [{ skill: 'get', files: [{ path: '{scratch}/../x' }] }] }],
    }),
    /inside \{scratch\}/,
  ],
])('refuses %s', async (_, text, message) => {
  await expect(readSnapshots(folderWith({ 'get.json': text }))).rejects.toThrow(message)
})
