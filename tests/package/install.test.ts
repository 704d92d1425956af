import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { packageFile } from '../../harness/system/files.ts'
import { codeBlocks } from '../support/docs.ts'
import { codesOf } from '../support/gate.ts'
import { condaPrograms } from '../support/programs.ts'

const outside = realpathSync(mkdtempSync(join(tmpdir(), 'skillgate-package-')))
const readme = codeBlocks('README.md')
const block = (start) => readme.find(({ text }) => text.startsWith(start)).text
let tarball

beforeAll(() => {
  execFileSync('npm', ['pack', '--silent', '--pack-destination', outside], { cwd: packageFile() })
  tarball = join(outside, 'skillgate-0.1.0.tgz')
})
afterAll(() => rmSync(outside, { recursive: true, force: true }))

test.each([
  ['publint', ['--strict']],
  ['attw', ['--profile', 'esm-only', '--entrypoints', '.', './vitest', '--']],
])('the package passes %s', (program, options) => {
  const { status, stdout } = spawnSync(packageFile('node_modules/.bin', program), [...options, tarball], {
    encoding: 'utf8',
  })
  expect(status, stdout).toBe(0)
})

test.for([
  { node: 20, from: 'a tarball', vitest: 4 },
  { node: 24, from: 'a git URL', vitest: 5 },
])(
  'on Node $node, from $from, the README and the API page work word for word',
  ({ node, from, vitest }, { skip }) => {
    const programs = process.version.startsWith(`v${node}.`)
      ? dirname(process.execPath)
      : (condaPrograms(`nodejs=${node}`) ?? skip('there is no conda to install it with'))
    const cwd = join(outside, `mon projet é ${node}`)
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(npm_|VITEST|GITHUB_|NODE_PATH)/.test(name),
    )
    const path = [
      programs,
      ...process.env.PATH.split(delimiter).filter((folder) => !folder.includes('node_modules')),
    ].join(delimiter)
    const env = {
      ...Object.fromEntries(inherited),
      PATH: path,
      NO_COLOR: '1',
      SKILLGATE: from === 'a tarball' ? tarball : `git+file://${packageFile()}`,
    }
    const shell = (script) => {
      const { status, stdout, stderr } = spawnSync('bash', ['-ec', script], { cwd, env, encoding: 'utf8' })
      return { status, output: stdout + stderr }
    }
    mkdirSync(cwd)

    expect(shell(`node -v; ${block('npm install')}`)).toEqual({
      status: 0,
      output: expect.stringContaining(`v${node}.`),
    })
    expect(Number.parseInt(shell('du -sm node_modules').output)).toBeLessThanOrEqual(100)
    writeFileSync(join(cwd, 'tools.mjs'), block('const orders'))
    expect(shell(block('npx skillgate init'))).toEqual({
      status: 1,
      output: expect.stringContaining(block('error find_orders')),
    })
    const report = JSON.parse(readFileSync(join(cwd, 'reports/report.json'), 'utf8'))
    expect(codesOf(report)).toEqual(['find_orders raw-error'])
    expect(shell(/npx skillgate replay \w+/.exec(block('error find_orders'))[0]).status).toBe(1)

    const [gate, tests, suite] = codeBlocks('docs/api.md').map(({ text }) => text)
    for (const [name, text] of Object.entries({
      'gate.mjs': gate,
      'gate.test.mjs': tests,
      'suite.mjs': suite,
    }))
      writeFileSync(join(cwd, name), text)
    expect(shell('node gate.mjs').output).toContain('error find_orders raw-error')
    expect(shell('node suite.mjs')).toEqual({ status: 0, output: 'pass\n' })
    expect(shell(`npm install --save-dev vitest@${vitest} && npx vitest run`)).toEqual({
      status: 1,
      output: expect.stringMatching(/FAIL.*arguments > find_orders/),
    })
  },
)
