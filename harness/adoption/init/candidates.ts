import { readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import type { Settings } from '../../core/settings/index.ts'

export type Target = NonNullable<Settings['target']>

const maxFiles = 5000
const maxDepth = 6
const maxSourceBytes = 512 * 1024
const ignoredFolder =
  /^(?:node_modules|venv|env|__pycache__|site-packages|dist|build|out|coverage|reports|tests?|__tests__|fixtures|\.(?!agents$|claude$).*)$/
const ignoredFile = /\.(?:test|spec|d|config)\.|^test_|^conftest/

/** Signs of a library in source code, the surest first. A file must match every pattern of one. */
const signsInCode = [
  [/export default/, /\bskills\b/, /\bcall\b/],
  [/^(?:async )?def skills\(/m, /^(?:async )?def call\(/m],
  [/\bexports?\b.{0,200}\btools\b/, /\bexecute\b/],
  [/^tools\b/m, /^(?:async )?def execute\(/m],
  [/new (?:McpServer|Server)\(\s*\{|\b(?:FastMCP|MCPServer)\(|^from mcp\.server\b/m],
  [
    /from ['"](?:ai|langchain|@langchain\/core\/tools|@openai\/agents)['"]/,
    /\b(?:tool|DynamicStructuredTool)\(/,
  ],
  [/^from langchain[\w.]* import.*[tT]ool/m],
]
const signInJson = /"(?:input_?[sS]chema|parameters)"\s*:\s*\{/
const servesStdio = /StdioServerTransport\(|serveStdio\(/

function* filesUnder(root: string): Iterable<string> {
  const folders = [{ path: root, depth: 0 }]
  let count = 0
  for (const { path, depth } of folders) {
    for (const entry of readdirSync(path, { withFileTypes: true })) {
      if (++count > maxFiles) return
      if (entry.isFile()) yield join(path, entry.name)
      else if (entry.isDirectory() && depth < maxDepth && !ignoredFolder.test(entry.name))
        folders.push({ path: join(path, entry.name), depth: depth + 1 })
    }
  }
}

/** Lower is likelier, and -1 is no library. Declarations alone come last, as they cannot be called. */
function rankOf(file: string, text: string): number {
  if (file.endsWith('.json')) return signInJson.test(text) ? signsInCode.length : -1
  return signsInCode.findIndex((patterns) => patterns.every((pattern) => pattern.test(text)))
}

function isSource(file: string): boolean {
  return (
    /\.(?:[cm]?[jt]s|py|json)$/.test(file) &&
    !ignoredFile.test(basename(file)) &&
    statSync(file).size <= maxSourceBytes
  )
}

/** A server that serves stdio as it is imported is run as a command. */
function targetsOfSource(file: string, text: string): Target[] {
  if (!servesStdio.test(text)) return [file]
  return [{ command: /\.[cm]?ts$/.test(file) ? ['jiti', file] : ['node', file] }, file]
}

/** One package is its own target, and several side by side are audited together. */
function packageFolders(root: string, files: readonly string[]): string[] {
  const isPackage = (file: string): boolean =>
    basename(file) === 'SKILL.md' ||
    (basename(file) === 'manifest.json' &&
      files.some((other) => dirname(other) === dirname(file) && /^tool\.\w+$/.test(basename(other))))
  const folders = [...new Set(files.filter(isPackage).map((file) => dirname(file)))]
  const hasSiblings = (folder: string): boolean =>
    folders.some((other) => other !== folder && dirname(other) === dirname(folder))
  return [
    ...new Set(
      folders.map((folder) => relative(root, hasSiblings(folder) ? dirname(folder) : folder) || '.'),
    ),
  ]
}

/** What in a project may be a skill library, the likeliest first. Nothing is run. */
export function findCandidates(root: string): Target[] {
  const files = [...filesUnder(root)]
  const sources = files
    .filter(isSource)
    .map((file) => ({ file: relative(root, file), text: readFileSync(file, 'utf8') }))
    .map(({ file, text }) => ({ file, text, rank: rankOf(file, text) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
  const packages = packageFolders(root, files)
  const withCode = packages.filter((folder) =>
    sources.some(
      ({ file }) => /^tool\.\w+$/.test(basename(file)) && (folder === '.' || file.startsWith(`${folder}/`)),
    ),
  )
  return [
    ...withCode,
    ...sources.flatMap(({ file, text }) => targetsOfSource(file, text)),
    ...packages.filter((folder) => !withCode.includes(folder)),
  ]
}
