import { basename, dirname, relative } from 'node:path'
import { textOf, type Target } from './candidate.ts'
import { commandOfScript } from './programs.ts'

/** A script that is kept here does its work as it is imported. */
const chores = /(?:^|\/)(?:scripts?|migrations?|bench\w*|docs?)\//

/** Signs of a library in source code, the surest first. A file must match every pattern of one. */
const signsInCode = [
  [/export\s+default/, /\bskills\b/, /\bcall\b/],
  [/^(?:async )?def skills\(/m, /^(?:async )?def call\(/m],
  [/\bexports?\b.{0,200}\btools\b/, /\bexecute\b/],
  [/^tools\b/m, /^(?:async )?def execute\(/m],
  [/new (?:McpServer|Server)\(\s*\{|\b(?:FastMCP|MCPServer)\(|^from mcp\.server\b/m],
  [
    /from ['"](?:ai|langchain|@langchain\/core\/tools|@openai\/agents)['"]/,
    /\b(?:tool|DynamicStructuredTool)\(/,
  ],
  [/^from (?:langchain|agents|pydantic_ai)[\w.]* import.*[tT]ool/m],
]
const signInJson = /"(?:input_?[sS]chema|parameters)"\s*:\s*\{/
const servesStdio = /StdioServerTransport\(|serveStdio\(/

/** Lower is likelier, and -1 is no library. Declarations alone come last, as they cannot be called. */
function rankOf(file: string, text: string): number {
  if (file.endsWith('.json')) return signInJson.test(text) ? signsInCode.length : -1
  return signsInCode.findIndex((patterns) => patterns.every((pattern) => pattern.test(text)))
}

/** A server that serves stdio as it is imported is run as a command. */
function targetsOfSource(file: string, text: string): Target[] {
  if (!servesStdio.test(text)) return [file]
  return [{ command: commandOfScript(file) }, file]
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

/** The modules, packages and declarations among a project's files, the likeliest first. Nothing is run. */
export function findModules(root: string, files: readonly string[]): Target[] {
  const sources = files
    .filter((file) => /\.(?:[cm]?[jt]s|py|json)$/.test(file) && !chores.test(relative(root, file)))
    .map((file) => ({ file: relative(root, file), text: textOf(file) }))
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
