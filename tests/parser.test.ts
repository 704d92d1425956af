import { describe, expect, test } from 'vitest'
import type { Report } from '../harness/core/report.ts'
import { runGate } from '../harness/index.ts'
import { codesOf, fixture, project, skillgate } from './support/gate.ts'

const defectsOf = ({ findings }: Report) =>
  findings
    .filter(({ severity }) => severity === 'error')
    .map(({ code, place }) => (place ? `${code} ${place}` : code))
const notesOf = ({ suites }: Report) =>
  suites.flatMap(({ exhibits }) =>
    exhibits.flatMap((exhibit) => (exhibit.kind === 'note' ? exhibit.text : [])),
  )

const fuzz = (target: string, config = {}) =>
  runGate({ target: fixture(`parser/${target}`), suites: ['parser'], seed: 1, out: project(), ...config })

describe('each planted defect is one finding', () => {
  test.each([
    ['closesBraces', 'truncation-accepted'],
    ['closesBracesInFences', 'truncation-accepted'],
    ['fallsBackOnEmpty', 'fallback-arguments'],
    ['fallsBackOnRaw', 'fallback-arguments'],
    ['returnsNull', 'call-vanished'],
    ['ignoresUnclosedTags', 'call-vanished'],
    ['takesItForAReply', 'call-vanished'],
    ['takesAnyValue', 'non-object-parsed'],
    ['letsNullThrough', 'non-object-parsed'],
    ['swapsQuotesFirst', 'valid-text-damaged K1'],
    ['stripsFencesFirst', 'valid-text-damaged K2'],
    ['endsAtTheFirstTag', 'valid-text-damaged K4'],
    ['endsAtItsOwnTag', 'valid-text-damaged K4'],
    ['stopsAtObservation', 'valid-text-damaged K4'],
    ['unescapesMarkdown', 'valid-text-damaged K10'],
    ['decodesEntities', 'valid-text-damaged K5'],
    ['typesByAppearance', 'valid-text-damaged K7'],
    ['stripsCommasInStrings', 'text-misread K3'],
    ['swapsLiteralsInStrings', 'text-misread K3'],
    ['stripsCommentsInStrings', 'text-misread K3'],
    ['dropsBackslashes', 'text-misread E3'],
    ['fillsInNull', 'text-misread S15'],
    ['takesTheLastObject', 'text-misread several objects'],
    ['runsTheDraft', 'text-misread reasoning'],
    ['fallsBackOnTheDraft', 'text-misread combined'],
    ['runsTheClosestName', 'text-misread W13'],
    ['cutsParametersShort', 'text-misread W11'],
    ['keepsItsBuffer', 'parser-keeps-state'],
    ['tripsOverNull', 'parser-crashed TypeError'],
    ['tripsOverAnAlias', 'parser-crashed TypeError'],
  ])('%s: %s', async (name, defect) => {
    expect(defectsOf(await fuzz(`planted.ts#${name}`))).toEqual([defect])
  })

  test('mergesDeeply pollutes a prototype, and trips over one that it may not change', async () => {
    expect(defectsOf(await fuzz('planted.ts#mergesDeeply'))).toEqual([
      'parser-pollutes-prototype',
      'parser-crashed TypeError',
    ])
  })

  test.each([
    ['backtracks', 'parser-hung', '2s'],
    ['exits', 'parser-crashed', '10s'],
  ])('%s: %s, and the rest is said to be unchecked', async (name, defect, timeout) => {
    const report = await fuzz(`planted.ts#${name}`, { timeout })
    expect(defectsOf(report)).toEqual([defect])
    expect(report.suites.find((suite) => suite.name === 'parser')?.gaps[0]?.reason).toContain('cut short')
  })
})

describe('healthy parsers are recognised, and raise no error', () => {
  test.each([
    ['strict', 'reads {arguments} and returns a value. Recovery rate: 0%'],
    ['repairing', 'reads {arguments} and returns a value. Recovery rate: 8'],
    ['returningErrors', 'returns a value'],
    ['throwingTypeErrors', 'returns a value'],
    ['returningResults', 'returns a value'],
    ['errorFirst', 'returns a value'],
    ['flagFirst', 'returns a value'],
    ['reasonLast', 'returns a value'],
    ['unwrapping', 'reads {arguments} and returns a value'],
    ['returningText', 'returns JSON text'],
    ['oneCall', 'reads {"name":"{name}","arguments":{arguments}} and returns a call'],
    ['nullForNoArguments', 'returns a call'],
    ['thoughtFirst', 'reads Thought: '],
    ['otherTags', 'reads <tool_use>'],
    ['tagsOnly', 'reads <tool_call> {"name"'],
    ['openAiMessage', 'reads {"tool_calls":['],
    ['parametersOnly', 'reads <function={name}>{parameters}</function>'],
  ])('%s', async (name, note) => {
    const report = await fuzz(`healthy.ts#${name}`)
    expect([report.verdict, defectsOf(report)]).toEqual(['pass', []])
    expect(notesOf(report)[0]).toContain(note)
  })
})

describe('skillgate fuzz', () => {
  const target = (name: string) => fixture(`parser/${name}`)

  test('fails jsonrepair for completing a payment, with the same ids under any seed, and replays it', async () => {
    const { exitCode, report, cwd } = await skillgate([
      'fuzz',
      target('planted.ts#jsonrepair'),
      '--seed',
      '1',
    ])
    const cut = report.findings.find(({ code }) => code === 'truncation-accepted')
    expect([exitCode, cut?.input]).toEqual([1, '{"to":"kim","cents":12'])
    const other = await fuzz('planted.ts#jsonrepair', { seed: 2 })
    expect(other.findings.map(({ id }) => id)).toEqual(report.findings.map(({ id }) => id))
    expect((await skillgate(['replay', cut!.id], { cwd })).exitCode).toBe(1)
  })

  test('only warns of what JSON.parse loses', async () => {
    const { exitCode, report } = await skillgate(['fuzz', target('healthy.ts#strict')])
    expect([exitCode, report.findings.map(({ place }) => place).sort()]).toEqual([0, ['V1', 'V2', 'V4']])
  })

  test('passes nothing when it cannot write a call that the parser reads, and takes a template', async () => {
    const args = ['fuzz', target('healthy.ts#ownEnvelope')]
    expect(await skillgate(args)).toMatchObject({
      exitCode: 2,
      output: expect.stringContaining('--template'),
    })
    expect((await skillgate([...args, '--template', 'CALL {name} WITH {arguments}'])).exitCode).toBe(0)
  })

  test('says that arguments which are handed on as text are read elsewhere', async () => {
    const { suites } = await fuzz('healthy.ts#returningText')
    expect(suites.flatMap(({ gaps }) => gaps)[0]?.reason).toContain('hands the arguments on as text')
  })

  test('needs the name of a function', async () => {
    expect(await skillgate(['fuzz', 'parse.ts'])).toMatchObject({
      exitCode: 2,
      output: expect.stringContaining('parse.ts#parse'),
    })
  })

  test("judges the user's samples, in a file saved on Windows", async () => {
    const lines = [
      JSON.stringify('{"table":"orders"'),
      '',
      JSON.stringify({ text: '{"n":1', expect: 'Refuse' }),
      JSON.stringify({ text: '{"n":1,}', expect: { n: 1 } }),
      JSON.stringify({ text: '{"n":1}', expect: { n: 2 } }),
      '{"n": 3}',
      JSON.stringify('who knows'),
    ]
    const cwd = project({ 'own.jsonl': `\ufeff${lines.join('\r\n')}\r\n` })
    const { report } = await skillgate(['fuzz', target('planted.ts#closesBraces'), '--corpus', 'own.jsonl'], {
      cwd,
    })
    const own = report.findings.filter(({ message }) => message.startsWith('own.jsonl'))
    expect(own.map(({ message, code }) => `${message.split(':')[0]} ${code}`).sort()).toEqual([
      'own.jsonl, line 1 truncation-accepted',
      'own.jsonl, line 3 truncation-accepted',
      'own.jsonl, line 5 text-misread',
    ])
    expect(report.suites.flatMap(({ gaps }) => gaps)[0]?.reason).toMatch(/^1 sample with no "expect".*line 7/)
  })

  test.each([
    ['own.jsonl', '{"text":"a"', 'own.jsonl, line 1 is not JSON'],
    ['own.yaml', '- { text: a, expcet: refuse }', 'expcet'],
    ['own.txt', '\n', 'holds no samples'],
  ])('names what is wrong with %s', async (name, content, message) => {
    const report = await fuzz('healthy.ts#strict', { corpus: `${project({ [name]: content })}/${name}` })
    expect([report.verdict, report.problems.join()]).toEqual(['error', expect.stringContaining(message)])
  })
})

describe('the parsers of an adapter', () => {
  const gate = (target: string) => runGate({ target, suites: ['parser'], seed: 1, out: project() })
  const library = (parseArguments: string) => `
    import { z } from 'zod'
    const order = z.strictObject({ note: z.string(), count: z.number(), gift: z.boolean().default(false) })
    export default {
      skills: () => [{ name: 'order', description: 'Orders.', parameters: z.toJSONSchema(order, { io: 'input' }) }],
      call() {},
      parseArguments: ${parseArguments},
    }`
  const gateLibrary = (parser: string) => gate(`${project({ 'a.mjs': library(parser) })}/a.mjs`)

  test('the reference library has no finding', async () => {
    const report = await gate(fixture('assistant/adapter.ts'))
    expect([report.verdict, report.findings]).toEqual(['pass', []])
    expect(notesOf(report).filter((note) => note.includes('Recovery rate'))).toHaveLength(2)
  })

  test('one that validates and fills in defaults is healthy', async () => {
    const report = await gateLibrary('(text) => order.parse(JSON.parse(text))')
    expect([report.verdict, defectsOf(report)]).toEqual(['pass', []])
  })

  test('one that converts carelessly by the schema is not', async () => {
    const report = await gateLibrary(
      '(text) => order.extend({ count: z.coerce.number() }).parse(JSON.parse(text))',
    )
    expect(defectsOf(report)).toEqual(['text-misread C3'])
  })

  test('one that loses every field is a finding, and no unknown layout', async () => {
    expect(defectsOf(await gateLibrary('() => ({})'))).toEqual(['valid-text-damaged K0'])
  })

  test('empty text for a skill with a required field is a warning', async () => {
    const report = await gateLibrary("(text) => (text === '' ? {} : order.parse(JSON.parse(text)))")
    expect([report.verdict, codesOf(report, 'warning')]).toEqual([
      'pass',
      expect.arrayContaining(['empty-text-accepted']),
    ])
  })
})
