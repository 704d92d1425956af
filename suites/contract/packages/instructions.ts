import { statSync } from 'node:fs'
import { basename } from 'node:path'
import { estimateTokenCount } from 'tokenx'
import { messageOf } from '../../../harness/core/errors.ts'
import type { SkillFolder } from '../../../harness/core/package.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { plural } from '../../../harness/evidence/text.ts'
import { readText } from '../../../harness/system/files.ts'
import type { Code, Draft } from '../codes.ts'
import { frontmatterFaults, splitFrontmatter } from './frontmatter.ts'
import { brokenReferences, readReferences } from './references.ts'

const advised = { lines: 500, tokens: 5000 }
const maxBytes = 1024 * 1024

function* oversize(text: string, body: string): Generator<Draft> {
  const [lines, tokens] = [text.trimEnd().split('\n').length, estimateTokenCount(body)]
  if (lines <= advised.lines && tokens <= advised.tokens) return
  const message = `SKILL.md has ${plural(lines, 'line')} and about ${plural(tokens, 'token')}.`
  yield { code: 'oversized-instructions', message }
}

/** The faults of one SKILL.md, and the name under which an agent would know it. */
export async function checkInstructions(
  context: SuiteContext<Code>,
  { file, folder, label }: SkillFolder,
): Promise<{ name?: string; drafts: Draft[] }> {
  if (statSync(file).size > maxBytes) {
    const message = 'SKILL.md is over 1 MB, which is more than a model can take in. It was not read.'
    return { drafts: [{ code: 'oversized-instructions', severity: 'error', message }] }
  }
  let text: string
  try {
    text = (await readText(file)).replace(/\r\n?/g, '\n')
  } catch (error) {
    return { drafts: [{ code: 'invalid-frontmatter', message: messageOf(error) }] }
  }
  const { fields, body } = splitFrontmatter(text)
  const references = readReferences(body)
  if (!references)
    context.notChecked({ reason: `${label}: its Markdown is too tangled to find its references in` })
  const name = fields.ok && typeof fields.value.name === 'string' ? fields.value.name.trim() : undefined
  return {
    name,
    drafts: [
      ...frontmatterFaults(fields, basename(folder)),
      ...(references ? brokenReferences(references, folder) : []),
      ...oversize(text, body),
    ],
  }
}
