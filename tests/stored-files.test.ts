// fixtures/stored holds files that the first release wrote for fixtures/broken. They are never written again.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readReport } from '../harness/engine/stored-report.ts'
import { fixture, project, skillgate } from './support/gate.ts'

const textOf = (path) => readFileSync(fixture(path), 'utf8')
const stored = JSON.parse(textOf('stored/report.v1.json'))
const [entry] = JSON.parse(textOf('stored/accepted.v1.json')).accepted
const { id } = stored.findings.find(({ code }) => code === 'raw-error')

const oldProject = () =>
  project({
    'library.ts': textOf('broken/library.ts'),
    'reports/report.json': textOf('stored/report.v1.json'),
    'skillgate.accepted.json': textOf('stored/accepted.v1.json'),
  })

test('a version 1 report opens whole, and can be explained, replayed and accepted', async () => {
  expect(await readReport(fixture('stored/report.v1.json'))).toEqual(stored)
  const cwd = oldProject()
  expect((await skillgate(['explain', id], { cwd })).stdout).toContain('Invalid regular expression')
  expect((await skillgate(['replay', id], { cwd })).stdout).toContain('Reproduced.')
  await skillgate(['accept'], { cwd })
  const { accepted } = JSON.parse(readFileSync(join(cwd, 'skillgate.accepted.json'), 'utf8'))
  expect(accepted).toHaveLength(stored.findings.length)
  expect(accepted).toContainEqual(entry)
})

test('a version 1 file of accepted findings still covers its finding', async () => {
  const args = ['run', 'library.ts', '--allow', 'add_note', '--suite', 'state']
  const { exitCode, report } = await skillgate(args, { cwd: oldProject() })
  expect(report.findings).toMatchObject([{ id: entry.id, accepted: { reason: entry.reason } }])
  expect(exitCode).toBe(0)
})
