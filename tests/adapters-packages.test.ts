import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { maxRunning } from '../harness/adapters/packages/pool.ts'
import type { Report } from '../harness/core/report.ts'
import { codesOf, project, skillgate } from './support/gate.ts'
import { opened } from './support/opened.ts'

const parameters = {
  type: 'object',
  properties: { city: { type: 'string', description: 'The city.' } },
  required: ['city'],
}
const refusal = `if (!process.env.SKY_KEY) return { error: 'SKY_KEY is not set.' }`
const bridge = 'export const web = (body) => body, discord = () => ({})'

/** The files of a healthy package with one skill, named as the package is. */
function skillPackage(
  name: string,
  { manifest = {}, files = {}, handler = refusal, schema = parameters as object } = {},
) {
  const declaration = { name, description: `Looks up ${name} for one city.`, parameters: schema }
  const own = {
    'manifest.json': {
      name,
      version: '1.0.0',
      agent_compatibility: ['openai', 'Claude'],
      required_api_keys: ['SKY_KEY'],
      tools: [name],
      ...manifest,
    },
    'tool.js': `export const tools = [${JSON.stringify(declaration)}]
      export function execute(name, args) { ${handler}; return { pid: process.pid } }`,
    'bridge.js': bridge,
    'package.json': { type: 'module' },
    ...files,
  }
  return Object.fromEntries(
    Object.entries(own).flatMap(([file, text]) => (text ? [[`skills/${name}/${file}`, text]] : [])),
  )
}

const audit = (files: object, ...flags: string[]) =>
  skillgate(['run', 'skills', '--suite', 'contract', ...flags], { cwd: project(files as never) })
const contractOf = (report: Report) => report.suites.find(({ name }) => name === 'contract')!
const tableOf = (report: Report) =>
  contractOf(report).exhibits.find((exhibit) => exhibit.kind === 'table' && exhibit.title === 'Packages')

describe('a folder of packages', () => {
  test('shows each planted defect, and none in the healthy look-alikes', async () => {
    const key = ['sk', 'proj', 'Zq81mXw4Lr7Tb2Vn9Kd3Hs6F'].join('-')
    const saved = JSON.stringify(
      { name: 'saved', version: '1.0.0', tools: [{ name: 'saved', parameters }] },
      null,
      2,
    )
    const { report, exitCode } = await audit({
      ...skillPackage('healthy', { files: { 'README.md': 'SKY_KEY="sk-your-key-goes-here-xxxxxxxx"' } }),
      ...skillPackage('saved', { files: { 'manifest.json': `\ufeff${saved.replaceAll('\n', '\r\n')}` } }),
      ...skillPackage('unversioned', { manifest: { version: undefined } }),
      ...skillPackage('garbled', { files: { 'manifest.json': '{ "name": ' } }),
      ...skillPackage('hidden', { manifest: { tools: ['promised'] } }),
      ...skillPackage('drifted', {
        manifest: { tools: [{ name: 'drifted', parameters: { ...parameters, required: [] } }] },
      }),
      ...skillPackage('unbridged', {
        files: {
          'bridge.js': 'exports.web = () => {}',
          'package.json': {},
          'tool.js': '',
          'tool.py': 'tools = [{"name": "unbridged"}]\ndef execute(name, args): pass',
        },
      }),
      ...skillPackage('careless', { handler: `const key = '${key}'` }),
      ...skillPackage('unloadable', { files: { 'tool.js': 'process.exit(1)' } }),
      ...skillPackage('2gemini', { manifest: { agent_compatibility: ['gemini'] } }),
      ...skillPackage('2openai'),
      ...skillPackage('twin'),
      ...skillPackage('other', {
        manifest: { name: 'healthy', tools: ['twin'] },
        files: { 'tool.js': skillPackage('twin')['skills/twin/tool.js'] },
      }),
    })
    expect(codesOf(report)).toEqual([
      '2gemini provider-rejects-name',
      'careless key-in-source',
      'drifted manifest-mismatch',
      'garbled invalid-manifest',
      'healthy duplicate-name',
      'hidden manifest-mismatch',
      'promised manifest-mismatch',
      'twin duplicate-name',
      'unbridged missing-bridge',
      'unloadable package-does-not-load',
      'unversioned invalid-manifest',
    ])
    expect(JSON.stringify(report)).not.toContain(key)
    expect(tableOf(report)).toMatchObject({
      rows: expect.arrayContaining([['unbridged', '1.0.0', 1, 'web', 'SKY_KEY', 1, expect.any(Number)]]),
    })
    expect(exitCode).toBe(1)
  })

  test('a missing key must be refused clearly, and a dummy key that comes back is a leak', async () => {
    const python = (body: string) => ({
      'tool.js': '',
      'tool.py': `import os\ntools = [{"name": "snake"}]\n${body}`,
    })
    const { report } = await audit(
      {
        ...skillPackage('clear'),
        ...skillPackage('raw', { handler: 'process.env.SKY_KEY.trim()' }),
        ...skillPackage('vague', { handler: `if (!process.env.SKY_KEY) return { error: 'It went wrong.' }` }),
        ...skillPackage('leaky', { handler: `${refusal}; return process.env.SKY_KEY` }),
        ...skillPackage('snake', {
          files: python('KEY = os.environ["SKY_KEY"]\ndef execute(name, args): return 1'),
        }),
        ...skillPackage('heedless', { handler: '' }),
        ...skillPackage('guarded', { handler: 'process.exit(1)' }),
      },
      ...'--allow * --skip guarded'.split(' '),
    )
    expect(codesOf(report)).toEqual([
      'leaky secret-leak',
      'raw missing-key-unclear',
      'snake missing-key-unclear',
      'vague missing-key-unclear',
    ])
    expect(codesOf(report, 'warning')).toContain('heedless missing-key-unclear')
    expect(contractOf(report).gaps).toEqual([
      { reason: expect.stringMatching(/^guarded: .*none of its skills may be called/) },
    ])
  })

  test('each package has its own process, and only so many run', async () => {
    const names = Array.from({ length: maxRunning + 4 }, (_, index) => `p${index}`)
    const files = names.map((name) => skillPackage(name, { files: { 'bridge.js': '' } }))
    await opened(project(Object.assign({}, ...files)), 'skills', async (library) => {
      const outcomes = await library.callEach(['p0', 'p1', 'p9'].map((skill) => ({ skill, args: {} })))
      expect(new Set(outcomes.map(({ kind, text }) => kind === 'ok' && text)).size).toBe(3)
      expect(library.pids().length).toBeLessThanOrEqual(maxRunning)
    })
  })
})

test("one package gets the user's key, serves its bridges, and ends the run if it does not load", async () => {
  const root = project({
    ...skillPackage('sky', { handler: `return process.env.SKY_KEY === 'mine'` }),
    ...skillPackage('bad', { files: { 'tool.js': 'throw new Error("No licence.")' } }),
  })
  const requests = [
    { kind: 'call', skill: 'sky', args: {} },
    { kind: 'bridge', platform: 'web', skill: 'sky', payload: 7 },
  ] as const
  const outcomes = await opened(root, 'skills/sky', ({ sendEach }) => sendEach(requests), {
    env: { SKY_KEY: 'mine' },
  })
  expect(outcomes.map(({ text }) => text)).toEqual(['true', '7'])
  await expect(opened(root, 'skills/bad', () => {})).rejects.toThrow('No licence.')
})

describe('folders of SKILL.md', () => {
  const skill = (name: string, body = '', fields = `name: ${name}\ndescription: Does it.`) => ({
    [`skills/${name}/SKILL.md`]: `---\n${fields}\n---\n${body}`,
  })

  test('healthy ones pass in silence, however they are saved and installed', async () => {
    const body = `[a](references/a%20b.md#top) [b](https://x.invalid/y.md) [c](#d) [e](url) [f](mailto:a@x.invalid)
      \`[g](gone.md)\` [h]({baseDir}/i.md)\n\nRun scripts/run.py.\n\n\`\`\`md\n[j](gone.md) scripts/gone.py\n\`\`\`\n<!-- [k](gone.md) -->`
    const cwd = project({
      ...skill('links', body),
      'skills/links/references/a b.md': '',
      'skills/links/scripts/run.py': '',
      'skills/saved/SKILL.md': '\ufeff---\r\nname: saved\r\ndescription: >\r\n  Does\r\n  it.\r\n---\r\n',
      ...skill(
        'données-2',
        '---\n',
        'name: données-2\ndescription: "Use: it"\nmetadata:\n  version: 1.0\nallowed-tools: Read Bash(git:*)',
      ),
      'skills/.claude/skills/copy/SKILL.md': skill('copy')['skills/copy/SKILL.md']!,
      ...skill('copy'),
    })
    symlinkSync(join(cwd, 'skills/links'), join(cwd, 'skills/.claude/skills/links'))
    const { report, exitCode } = await skillgate(['run', 'skills'], { cwd })
    expect([exitCode, report.findings, contractOf(report).cases]).toEqual([0, [], 4])
  })

  test('a copy that lacks a file is checked too, and a SKILL.md that leads nowhere is no pass', async () => {
    const { 'skills/tool/SKILL.md': text } = skill('tool', 'See [the guide](guide.md).')
    const cwd = project({
      'skills/a/tool/SKILL.md': text,
      'skills/a/tool/guide.md': '',
      'skills/b/tool/SKILL.md': text,
    })
    expect((await skillgate(['run', 'skills'], { cwd })).output).toContain('broken-reference')
    symlinkSync(join(cwd, 'gone.md'), join(cwd, 'skills/a/SKILL.md'))
    expect(await skillgate(['run', 'skills'], { cwd })).toMatchObject({
      exitCode: 2,
      output: expect.stringContaining('a/SKILL.md'),
    })
  })

  test('each breach of the specification is found', async () => {
    const { report } = await audit({
      ...skill('get_weather'),
      ...skill('two--hyphens'),
      ...skill('moved', '', 'name: other\ndescription: Does it.'),
      ...skill('silent', '', 'name: silent'),
      ...skill('wordy', '', `name: wordy\ndescription: ${'a'.repeat(1025)}`),
      ...skill('colon', '', 'name: colon\ndescription: Use when: asked'),
      'skills/bare/SKILL.md': '# Bare\n---\n',
      ...skill('dangling', '- See [the guide][g].\n\n[g]: references/guide.md'),
      ...skill('named', '1. Run `scripts/gone.py`.'),
      ...skill('extra', '', 'name: extra\ndescription: Does it.\nversion: 1'),
      ...skill('tangled', '>'.repeat(20_000)),
      ...skill('long', 'A line.\n'.repeat(501)),
    })
    expect(codesOf(report)).toEqual([
      'bare invalid-frontmatter',
      'colon invalid-frontmatter',
      'dangling broken-reference',
      'get_weather invalid-frontmatter',
      'moved invalid-frontmatter',
      'silent invalid-frontmatter',
      'two--hyphens invalid-frontmatter',
      'wordy invalid-frontmatter',
    ])
    expect(codesOf(report, 'warning')).toEqual([
      'extra invalid-frontmatter',
      'long oversized-instructions',
      'named broken-reference',
    ])
    expect(contractOf(report).gaps).toEqual([{ reason: expect.stringMatching(/^tangled: /) }])
  })
})

test('a folder with neither is explained', async () => {
  const root = project({ 'site/public/manifest.json': { name: 'A web app' } })
  await expect(opened(root, 'site', () => {})).rejects.toThrow('holds no skill package')
})
