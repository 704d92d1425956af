import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { damaged } from '../../tests/support/damage.ts'
import { fixture, project } from '../../tests/support/gate.ts'
import { changesBetween } from './own/changes.ts'
import { readLock } from './own/lock-file.ts'
import { readBaseline } from './sources/baseline.ts'

const settings = { root: fixture('stored/drift'), lock: 'skillgate.lock.json' }
const contentOf = (file) => JSON.parse(readFileSync(join(settings.root, file), 'utf8'))

test('lock files of formatVersion 1 open whole', async () => {
  expect(await readLock(settings)).toEqual(contentOf(settings.lock))
  for (const source of [{ name: 'shop' }, { name: 'limits', page: 'https://docs.invalid' }])
    expect(await readBaseline(settings, source)).toEqual(contentOf(`skillgate.lock.d/${source.name}.json`))
})

test('a damaged lock file is refused with its cause, or is compared with no crash', async () => {
  const root = project()
  const intact = contentOf(settings.lock)
  await fc.assert(
    fc.asyncProperty(damaged(intact), async (content) => {
      writeFileSync(join(root, settings.lock), JSON.stringify(content))
      const lock = await readLock({ ...settings, root }).catch((error) => {
        expect(error.message).toMatch(/damaged|newer skillgate/)
      })
      for (const skill of lock?.skills ?? []) {
        changesBetween(skill, intact.skills[0])
        changesBetween(intact.skills[0], skill)
      }
    }),
    { seed: 1 },
  )
})
