import { describe, expect, test } from 'vitest'
import { readDeclarations } from '../adapters/declarations.ts'
import { configSchema } from '../core/settings/index.ts'
import { Policy } from './policy.ts'

const harmless = { readOnlyHint: true, openWorldHint: false }
const generated = { skill: 'look', args: { n: 2 } }
const written = { skill: 'look', args: { n: 1 } }

function policyOf(declarations, config, remote = false) {
  const settings = configSchema.parse(config)
  return new Policy(
    { info: { remote }, skills: readDeclarations(declarations) },
    true,
    settings,
    settings.cases,
  )
}

describe('a target on another machine', () => {
  const skills = [{ name: 'look', annotations: harmless }]

  test('gets the cases and nothing else, whatever is allowed', () => {
    const policy = policyOf(skills, { allow: '*', cases: [written] }, true)
    expect(policy.callable).toEqual([])
    expect(policy.objection(written)).toBeUndefined()
    expect(policy.objection(generated)).toContain('--allow-remote')
    expect(policy.objection({ skill: 'undeclared', args: {} })).toContain('--allow-remote')
  })

  test('gets generated calls with allowRemote', () => {
    expect(policyOf(skills, { allowRemote: true }, true).objection(generated)).toBeUndefined()
  })
})

test('of two declarations with one name, the more guarded counts, in either order', () => {
  const twins = [{ name: 'look', annotations: harmless }, { name: 'look' }]
  expect(policyOf(twins, {}).callable).toEqual([])
  expect(policyOf(twins.toReversed(), {}).callable).toEqual([])
  expect(policyOf([twins[0], twins[0]], {}).callable).toHaveLength(1)
})
