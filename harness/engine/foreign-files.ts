import { closeSync, existsSync, openSync, readSync, renameSync, statSync } from 'node:fs'
import { join, parse } from 'node:path'
import { verdictWords } from '../reporters/summary.ts'

const headBytes = 16_384
const anyVerdict = `(?:${Object.values(verdictWords).join('|')}): `

/** How each file that skillgate writes begins. Other tools use the same names in the same folder. */
const signatures: Record<string, RegExp> = {
  'report.json': /^\{\s*"formatVersion": ?\d+,\s*"verdict": ?"(?:pass|fail|error)",\s*"problems": ?\[/,
  'report.html': new RegExp(`content="default-src 'none';[^>]*>\\s*<title>${anyVerdict}`),
  'junit.xml': /<testsuites name="skillgate"/,
  'summary.md': new RegExp(`^## (?:✅|❌|⚠️) ${anyVerdict}.*\\n\\n.* Seed -?\\d+, `),
  'report.sarif': /"driver": ?\{\s*"name": ?"skillgate"/,
  'lcov.info': /^TN:skillgate$/m,
  'trace.jsonl': /^\{"suite":"[^"]*","skill":"(?:[^"\\]|\\.)*","(?:args|outcome)":/,
}

/** A trace may be too large to read whole. */
function headOf(file: string): string {
  const head = Buffer.alloc(headBytes)
  const descriptor = openSync(file, 'r')
  try {
    return head.toString('utf8', 0, readSync(descriptor, head))
  } finally {
    closeSync(descriptor)
  }
}

function isForeign(out: string, name: string): boolean {
  const stats = statSync(join(out, name), { throwIfNoEntry: false })
  return Boolean(stats?.isFile() && stats.size > 0 && !signatures[name]?.test(headOf(join(out, name))))
}

/** The names under which an earlier run may have left a file. */
export function ownFiles(out: string): string[] {
  return Object.keys(signatures).filter((name) => !isForeign(out, name))
}

function freeNameFor(out: string, fileName: string): string {
  const { name, ext } = parse(fileName)
  let serial = 1
  while (existsSync(join(out, `${name}.other-${serial}${ext}`))) serial++
  return `${name}.other-${serial}${ext}`
}

/** Renames the files of other programs that have these names, and gives a note for each. */
export function setAsideForeignFiles(out: string, names: readonly string[]): string[] {
  return names
    .filter((name) => isForeign(out, name))
    .map((name) => {
      const newName = freeNameFor(out, name)
      renameSync(join(out, name), join(out, newName))
      return `${join(out, name)} was not skillgate's, so it is now ${newName}. Give skillgate a folder of its own with --out.`
    })
}
