import { readFileSync } from 'node:fs'
import { marked, type Tokens } from 'marked'
import { expect, inject, test } from 'vitest'
import { packageFile } from '../../harness/system/files.ts'
import { codesOf, skillgate } from '../support/gate.ts'
import { frameworkProject } from './project.ts'

/** A recipe is a section with a command, and with files: each is a block of code after a line that names it. */
const recipes = ['docs/adapters.md', 'docs/start/python-skills.md']
  .map((page) => readFileSync(packageFile(page), 'utf8'))
  .join('\n')
  .split(/^##+ /m)
  .map((section) => {
    const tokens = marked.lexer(section).filter(({ type }) => type !== 'space')
    const files = tokens.flatMap((token, at) => {
      const name = /^`([\w./-]+)`:$/.exec(tokens[at - 1]?.raw.trim() ?? '')?.[1]
      return name && token.type === 'code' ? [[name, token.text]] : []
    })
    const command = tokens.find((token): token is Tokens.Code => token.type === 'code' && token.lang === 'sh')
    return { title: section.split('\n')[0], files, command: command?.text ?? '' }
  })
  .filter(({ files }) => files.length > 0)

test('the page has its recipes', () => expect(recipes.length).toBeGreaterThanOrEqual(10))

test.each(recipes)('the recipe $title passes', async ({ files, command }) => {
  const { report, exitCode } = await skillgate([...command.split(' ').slice(1), '--seed', '1'], {
    cwd: frameworkProject(Object.fromEntries(files)),
    env: { VIRTUAL_ENV: inject('python').newest },
  })
  expect([report.problems, codesOf(report), exitCode]).toEqual([[], [], 0])
})
