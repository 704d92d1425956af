import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { draftPromptsCommand } from '../harness/cli/commands/draft-prompts.ts'
import { runGate, type Config } from '../harness/index.ts'
import { wilsonInterval } from '../suites/selection/interval.ts'
import { baseUrl, calls, fakeModel, refuses, says, type ChatBody } from './support/fake-model.ts'
import { codesOf, project } from './support/gate.ts'

const library = `
  const parameters = { type: 'object', properties: { city: { type: 'string' }, days: { type: 'array' } }, required: ['city'] }
  export default {
    skills: () => ['weather', 'forecast', 'tides'].map((name) => ({ name, description: 'About ' + name, parameters })),
    call: () => process.exit(1),
  }`

const answers: Record<string, () => Response> = {
  right: () => calls('weather', { city: 'oslo' }),
  confused: () => calls('weather', { city: 'Oslo' }),
  invalid: () => calls('weather', { city: 7 }),
  listed: () => calls('weather', { city: '1001', days: ['mon', 'tue'] }),
  silent: () => says('I do not know.'),
  eager: () => calls('forecast', { city: 'Oslo' }),
}
const byPrompt = (body: ChatBody) => answers[body.messages[1]!.content]!()

function run(selection: Config['selection'], files = {}) {
  const judge = { model: 'm', baseUrl, retries: 0 }
  const root = project({ 'skills.mjs': library, ...files })
  return runGate({ target: 'skills.mjs', suites: 'selection', judge, selection }, { root })
}

test('counts right calls, shows the confusion and names each kind of miss', async () => {
  const bodies = fakeModel(byPrompt)
  const report = await run({
    repeats: 2,
    prompts: [
      { prompt: 'right', skill: 'weather', args: { city: 'Oslo' } },
      { prompt: 'invalid', skill: 'weather' },
      { prompt: 'confused', skill: 'forecast' },
      { prompt: 'silent', skill: 'forecast' },
      { prompt: 'eager', skill: 'none' },
    ],
  })
  expect(bodies).toHaveLength(10)
  expect(codesOf(report)).toEqual(['selection-below-threshold'])
  expect(codesOf(report, 'warning')).toEqual([
    'forecast skill-overlooked',
    'forecast skill-picked-needlessly',
    'forecast skills-confused',
    'weather selection-wrong-arguments',
  ])
  const { exhibits, gaps } = report.suites.find(({ name }) => name === 'selection')!
  expect(exhibits[0]).toMatchObject({
    text: expect.stringContaining('2 of 10 tries: 20% (95% interval 3.6% to 62.4%'),
  })
  expect(exhibits[1]).toMatchObject({
    rows: [
      ['weather', 4, 2, 2, ''],
      ['forecast', 4, 0, 0, 'weather ×2, (none) ×2'],
      ['(none)', 2, 0, 0, 'forecast ×2'],
    ],
  })
  expect(gaps).toEqual([{ skill: 'tides', reason: 'no prompt expects it' }])
})

test('passes on prompts from YAML and JSON Lines files, and fails on other arguments than expected', async () => {
  fakeModel(byPrompt)
  const files = {
    'a.yaml': '\ufeff- prompt: right\r\n  skill: weather\r\n-\r\n',
    'b.jsonl': '{"prompt":"silent","none":true}\n\n{"prompt":"silent","skill":null}\n',
  }
  expect((await run({ prompts: ['a.yaml', 'b.jsonl'] }, files)).verdict).toBe('pass')
  const report = await run({ prompts: { prompt: 'right', skill: 'weather', args: { city: 'Bergen' } } })
  expect(report.verdict).toBe('fail')
  expect(JSON.stringify(report.findings)).toContain('city is \\"oslo\\" where \\"Bergen\\" is expected')
})

test('a list must be the expected one, and a number stands for its digits', async () => {
  fakeModel(byPrompt)
  const expected = [{ city: 1001, days: ['Mon', 'Tue'] }, { days: ['mon'] }, { days: [] }]
  const prompts = expected.map((args) => ({ prompt: 'listed', skill: 'weather', args }))
  const { findings } = await run({ repeats: 1, prompts })
  expect(findings.map(({ message }) => message)).toContain(
    'The skill was picked, but days is ["mon","tue"] where ["mon"] is expected (2 times).',
  )
})

test.each([
  [{ prompts: { prompt: 'right', skill: 'wether' } }, 'Did you mean "weather"?'],
  [{ prompts: { prompt: 'right' } }, 'expected either skill: NAME or skill: none'],
  [{ prompts: 'cut.jsonl' }, 'cut.jsonl is not valid JSON'],
  [{}, 'draft-prompts'],
  [{ prompts: { prompt: 'right', skill: 'weather' } }, 'gave no answer: 503'],
])('%j cannot be checked', async (selection, complaint) => {
  fakeModel(() => refuses(503, 'Down'))
  const report = await run(selection, { 'cut.jsonl': '{"prompt":' })
  expect(report.verdict).toBe('error')
  expect(report.problems.join()).toContain(complaint)
})

test('draft-prompts writes a file that the suite reads, and overwrites none', async () => {
  fakeModel((body) => (body.tools ? says('No.') : says({ prompts: ['One?', 'One?', 'Two: yes', 'Three?'] })))
  const root = project({
    'skills.mjs': library,
    'skillgate.config.json': { target: 'skills.mjs', judge: { model: 'm', baseUrl } },
  })
  const source = { configFile: join(root, 'skillgate.config.json'), overrides: {} }
  const invocation = { positionals: [], flags: { count: 2, to: join(root, 'p.yaml') }, source }
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true)
  expect(await draftPromptsCommand.run(invocation).finally(() => write.mockRestore())).toBe(0)
  await expect(draftPromptsCommand.run(invocation)).rejects.toThrow('exists already')

  const report = await run(
    { prompts: 'p.yaml', repeats: 1 },
    { 'p.yaml': readFileSync(invocation.flags.to, 'utf8') },
  )
  expect(report.findings[0]!.message).toContain('2 of 8 tries')
})

test("the interval is Wilson's", () => {
  expect(wilsonInterval(0.5, 100)).toEqual([expect.closeTo(0.4038, 4), expect.closeTo(0.5962, 4)])
  expect(wilsonInterval(1, 10)).toEqual([expect.closeTo(0.7225, 4), expect.closeTo(1, 9)])
})
