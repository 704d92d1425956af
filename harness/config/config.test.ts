import { expect, test } from 'vitest'
import { project } from '../../tests/support/gate.ts'
import { loadSettings } from './index.ts'

test('a wrong value is blamed on the file only if it stands there', async () => {
  const load = (config, overrides) =>
    loadSettings({ root: project({ 'skillgate.config.json': config }), overrides })
  await expect(load({}, { timeout: '10' })).rejects.toThrow(/^A setting is not valid/)
  await expect(load({ timeout: '10' }, { runs: 1 })).rejects.toThrow(/config.json is not valid/)
  await expect(load({ load: { user: 1 } }, { load: { duration: '1s' } })).rejects.toThrow(
    /config.json is not/,
  )
})

test.each([
  [{ alow: [] }, 'Did you mean "allow"?'],
  [{ duration: '1s' }, 'Did you mean "load.duration"?'],
  [{ services: { queue: { command: ['x'], redy: {} } } }, 'Did you mean "ready"?'],
  [{ target: { command: ['x'], origin: '' } }, 'The keys here are command, cwd, url.'],
  [{ cases: [{ skill: 'work', arguments: {} }] }, /The keys here are .*args/],
])('the unknown key in %j gets advice that fits its place', async (overrides, advice) => {
  await expect(loadSettings({ root: project(), overrides })).rejects.toThrow(advice)
})

test.each(['cases', 'cases/**/*.yaml', './**/one.yaml', '../project/cases/*/*'])(
  '"%s" finds the case file',
  async (cases) => {
    const root = project({ 'cases/a (b)/One.YAML': '- skill: work', 'node_modules/x/one.yaml': 'not: cases' })
    expect((await loadSettings({ root, overrides: { cases } })).cases).toHaveLength(1)
  },
)

test.each([
  ['yaml', 'skip: [wipe]'],
  ['mts', "export default { skip: ['wipe'] as string[] }"],
  ['cjs', "module.exports = { skip: ['wipe'] }"],
])('skillgate.config.%s is not passed over', async (extension, text) => {
  const root = project({ [`skillgate.config.${extension}`]: text })
  expect((await loadSettings({ root, overrides: {} })).skip).toEqual(['wipe'])
})
