import { lstatSync, readdirSync, readFileSync, statSync, chmodSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { x } from 'tinyexec'
import { expect, test } from 'vitest'
import { project } from '../../tests/support/gate.ts'
import { packageFile, readData, writeText } from './files.ts'

test('a write that runs out of room leaves the old file whole, and nothing beside it', async () => {
  const cwd = project({ 'kept.json': '"old"' })
  const script = `process.on('SIGXFSZ', () => {})
    const { writeText } = await import(${JSON.stringify(packageFile('dist/harness/system/files.js'))})
    await writeText('kept.json', 'x'.repeat(100_000)).catch((error) => console.log(error.message))`
  const limited = 'ulimit -f 8 && exec "$0" --input-type=module -e "$1"'
  const { stdout } = await x('sh', ['-c', limited, process.execPath, script], { nodeOptions: { cwd } })
  expect(stdout).toContain('kept.json cannot be written')
  expect([readdirSync(cwd), readFileSync(join(cwd, 'kept.json'), 'utf8')]).toEqual([['kept.json'], '"old"'])
})

test('a file keeps its mode, and a link stays a link', async () => {
  const cwd = project({ real: 'old' })
  const [real, link] = [join(cwd, 'real'), join(cwd, 'link')]
  chmodSync(real, 0o600)
  symlinkSync(real, link)
  await writeText(link, 'new')
  expect(lstatSync(link).isSymbolicLink()).toBe(true)
  expect([readFileSync(real, 'utf8'), statSync(real).mode & 0o777]).toEqual(['new', 0o600])
})

test.each([
  ['a.json', '{\n  "name": "one",\n  "key":\n hunter2hunter2\n}', "Unexpected token 'h' at line 4"],
  ['a.json', '\n// hunter2\n{}', "Unexpected token '/' at line 2"],
  ['a.json', '{\n  "key": "hunter2",\n}', 'at line 3'],
  ['a.json', '{\n  "key":', 'at line 2'],
  ['a.yaml', 'name: one\nkey: hunter2: x', 'at line 2'],
])('a fault in %s gets its line, and no quotation', async (name, text, place) => {
  const { message } = await readData(join(project({ [name]: text }), name)).catch((error) => error)
  expect(message).toContain(place)
  expect(message).not.toContain('hunter')
})

test("YAML's merge key merges", async () => {
  const cwd = project({ 'a.yaml': '- &base { a: 1 }\n- { <<: *base, b: 2 }' })
  expect(await readData(join(cwd, 'a.yaml'))).toEqual([{ a: 1 }, { a: 1, b: 2 }])
})
