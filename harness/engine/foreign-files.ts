import { closeSync, existsSync, openSync, readSync, renameSync, statSync } from 'node:fs'
import { join, parse } from 'node:path'
import { verdictWords } from '../reporters/summary.ts'

const headBytes = 16_384
const anyVerdict = `(?:${Object.values(verdictWords).join('|')})\\b`

/** What is near the start of each file that skillgate writes. Other tools use the same names in the same folder. */
const signatures: Record<string, RegExp> = {
  'report.json': /"(?:formatVersion|verdict)":/,
  'report.html': new RegExp(`<title>${anyVerdict}`),
  'junit.xml': /<testsuites name="skillgate"/,
  'summary.md': new RegExp(`^## \\S+ ${anyVerdict}`),
  'trace.jsonl': /^\{"suite":/,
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

function freeNameFor(out: string, fileName: string): string {
  const { name, ext } = parse(fileName)
  let serial = 1
  while (existsSync(join(out, `${name}.other-${serial}${ext}`))) serial++
  return `${name}.other-${serial}${ext}`
}

/** Renames the files of other programs that a report would replace, and gives a note for each. */
export function setAsideForeignFiles(out: string): string[] {
  return Object.entries(signatures).flatMap(([name, signature]) => {
    const file = join(out, name)
    const stats = existsSync(file) ? statSync(file) : undefined
    if (!stats?.isFile() || stats.size === 0 || signature.test(headOf(file))) return []
    const newName = freeNameFor(out, name)
    renameSync(file, join(out, newName))
    return `${file} was not skillgate's, so it is now ${newName}. Give skillgate a folder of its own with --out.`
  })
}
