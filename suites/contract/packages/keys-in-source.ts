import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join, relative } from 'node:path'
import { privateKey } from '../../../harness/lexicon/machine/credentials.ts'
import { illustrativeFile } from '../../../harness/lexicon/machine/syntax.ts'
import type { Draft } from '../codes.ts'
import { findKey } from './key-signs.ts'

const maxFileBytes = 1024 * 1024
const maxFiles = 2000
/** Other people's code, checksums, our own reports, and `.env`, which is where a key belongs. */
const passedOver =
  /^(?:node_modules|\.git|\.?venv|__pycache__|reports|\.env(?:\.local)?|.*[-.]lock(?:\.\w+)?)$/
const countsUp = /123456|abcdef|abc123/i

function* filesIn(folder: string): Generator<string> {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (passedOver.test(entry.name)) continue
    if (entry.isDirectory()) yield* filesIn(join(folder, entry.name))
    else if (entry.isFile()) yield join(folder, entry.name)
  }
}

function* keysIn(path: string, text: string, requiredKeys: readonly string[]): Generator<Draft> {
  const code = 'key-in-source'
  if (privateKey.test(text))
    yield {
      code,
      place: `${path}, a private key`,
      message: `${path} holds a private key.`,
      location: { file: path, line: 1 },
    }
  for (const [index, line] of text.split('\n').entries()) {
    const sign = line.length >= 16 ? findKey(line, requiredKeys) : undefined
    // Documents and tests show made-up keys, and the usual way to make one up is to count.
    if (!sign || (illustrativeFile.test(path) && countsUp.test(sign.value))) continue
    yield {
      code,
      place: `${path}, ${sign.kind}`,
      location: { file: path, line: index + 1 },
      message: `${path}:${index + 1} holds ${sign.kind}: ${sign.value.slice(0, 4)}… (${sign.value.length} characters).`,
    }
  }
}

/** The keys in a folder's text files, and the files that were past the limits. */
export function scanForKeys(
  folder: string,
  requiredKeys: readonly string[],
): { drafts: Draft[]; unread: string[] } {
  const [drafts, unread]: [Draft[], string[]] = [[], []]
  let count = 0
  for (const file of filesIn(folder)) {
    const path = relative(folder, file)
    if (++count > maxFiles) return { drafts, unread: [...unread, `the files after the first ${maxFiles}`] }
    if (statSync(file).size > maxFileBytes) {
      if (/\.(?:[cm]?[jt]s|py|sh|json|ya?ml|md)$/i.test(file)) unread.push(`${path}, which is over 1 MB`)
      continue
    }
    const text = readFileSync(file, 'utf8')
    if (!text.includes('\0')) drafts.push(...keysIn(path, text, requiredKeys))
  }
  return { drafts, unread }
}
