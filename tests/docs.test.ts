import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { execFileSync } from 'node:child_process'
import { marked } from 'marked'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { commands } from '../harness/cli/commands/index.ts'
import { gateFlags } from '../harness/cli/flags.ts'
import { parseInvocation } from '../harness/cli/parse.ts'
import { caseFileSchema } from '../harness/config/case-files.ts'
import { checked } from '../harness/system/checked.ts'
import { configSchema } from '../harness/core/settings/index.ts'
import { packageFile } from '../harness/system/files.ts'
import { importModule } from '../harness/system/modules.ts'
import { codeBlocks } from './support/docs.ts'
import { project } from './support/gate.ts'

const pages = [
  'README.md',
  ...readdirSync(packageFile('docs'), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
]
const textOf = (page) => readFileSync(packageFile(page), 'utf8')
const anchorsOf = (page) =>
  marked
    .lexer(textOf(page))
    .filter(({ type }) => type === 'heading')
    .map(({ text }) =>
      text
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )

/** Splits a command as a shell would, and reads it as the CLI would. */
function expectCommandToParse(line) {
  const [name, ...args] = execFileSync(
    'bash',
    ['-fc', `printf '%s\\0' ${line.replace(/^.*?skillgate /, '')}`],
    { encoding: 'utf8' },
  )
    .split('\0')
    .slice(0, -1)
  const command = commands.find(({ usage }) => usage.split(' ')[0] === name)
  expect(() => parseInvocation(command, args), line).not.toThrow()
}

describe.each(pages)('%s', (page) => {
  test('has examples that work, and links that lead somewhere', async () => {
    const links = [
      ...textOf(page)
        .replace(/```[^]*?```|`[^`\n]*`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    ]
    const broken = links.filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page
      return !existsSync(packageFile(target)) || (anchor && !anchorsOf(target).includes(anchor))
    })
    expect(broken.map(([link]) => link)).toEqual([])

    for (const { lang, text } of codeBlocks(page)) {
      if (lang === 'sh')
        text
          .replaceAll('\\\n', '')
          .match(/^(?:npx )?skillgate [^|>\n]*/gm)
          ?.forEach(expectCommandToParse)
      if (lang === 'yaml' && /^- (?:skill|name):/m.test(text)) checked(caseFileSchema, parse(text), page)
      if (
        lang !== 'ts' ||
        !/^export default (?:defineConfig\()?\{/m.test(text) ||
        /\bskills\b.*[(>]/.test(text)
      )
        continue
      const config = text.replace("'skillgate'", JSON.stringify(packageFile('dist/harness/index.js')))
      checked(
        configSchema,
        (await importModule(join(project({ 'config.ts': config }), 'config.ts'))).default,
        page,
      )
    }
  })
})

test('the examples in --help are commands that the CLI takes', () => {
  for (const { examples } of commands) examples.forEach(expectCommandToParse)
})

test('the docs name every config key and every shared flag', () => {
  expect(
    Object.keys(configSchema.shape).filter(
      (key) => key !== '$schema' && !textOf('docs/config.md').includes(`\`${key}\``),
    ),
  ).toEqual([])
  const everything = pages.map(textOf).join('\n')
  expect(
    gateFlags.map(({ usage }) => usage.split(' ')[0]).filter((flag) => !everything.includes(flag)),
  ).toEqual([])
})
