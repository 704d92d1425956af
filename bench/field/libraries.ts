/** A published library, and how it is gated. Each was read first: what is skipped reaches out, runs programs or waits. */
export type Library = { name: string; flags?: string[] } & (
  | { from: 'npm'; version: string; start: Start }
  /** The version is pinned in the requirements file. Servers written for the two majors of the MCP SDK cannot share one. */
  | { from: 'pypi'; requirements: 'mcp-1.txt' | 'mcp-2.txt'; start: Start }
)

export type Start =
  | { kind: 'server'; program: string; args?: string[] }
  /** A file of a few lines that exports the library's `tools`, or its `parse`. */
  | { kind: 'module' | 'parser'; source: string }

const server = (program: string, ...args: string[]): Start => ({ kind: 'server', program, args })
const parser = (source: string): Start => ({ kind: 'parser', source })
const env = (setting: string): string[] => ['--env', setting]
const skip = (...globs: string[]): string[] => globs.flatMap((glob) => ['--skip', glob])

const npm = (name: string, version: string, start: Start, flags?: string[]): Library => ({
  from: 'npm',
  name,
  version,
  start,
  flags,
})
const pypi = (name: string, sdk: 1 | 2, start: Start, flags?: string[]): Library => ({
  from: 'pypi',
  name,
  requirements: `mcp-${sdk}.txt`,
  start,
  flags,
})

const official = '2026.8.31'
const langchainToolkits = `
import os
from langchain_community.agent_toolkits import FileManagementToolkit, JsonToolkit
from langchain_community.tools.json.tool import JsonSpec

document = JsonSpec(dict_={"shop": {"name": "Corner", "items": [1, 2]}})
tools = [*FileManagementToolkit(root_dir=os.environ["FILES_ROOT"]).get_tools(), *JsonToolkit(spec=document).get_tools()]
`

export const libraries: Library[] = [
  npm(
    '@modelcontextprotocol/server-memory',
    official,
    server('mcp-server-memory'),
    env('MEMORY_FILE_PATH={scratch}/m.jsonl'),
  ),
  npm('@modelcontextprotocol/server-filesystem', official, server('mcp-server-filesystem', '{scratch}')),
  npm('@modelcontextprotocol/server-sequential-thinking', official, server('mcp-server-sequential-thinking')),
  npm(
    '@modelcontextprotocol/server-everything',
    official,
    server('mcp-server-everything'),
    skip('trigger-*', 'toggle-*', 'simulate-*', 'gzip-*', 'get-env'),
  ),
  npm('@coo-quack/calc-mcp', '2.1.1', server('calc-mcp')),
  npm(
    '@allpepper/memory-bank-mcp',
    '0.2.2',
    server('mcp-server-memory-bank'),
    env('MEMORY_BANK_ROOT={scratch}'),
  ),
  npm(
    '@kazuph/mcp-taskmanager',
    '1.1.1',
    server('mcp-taskmanager'),
    env('TASK_MANAGER_FILE_PATH={scratch}/tasks.json'),
  ),
  npm('time-mcp', '1.0.6', server('time-mcp')),
  npm('mcp-sequentialthinking-tools', '0.0.3', server('mcp-sequentialthinking-tools')),
  pypi('mcp-server-time', 2, server('mcp-server-time')),
  pypi('mcp-server-sqlite', 1, server('mcp-server-sqlite', '--db-path', '{scratch}/db.sqlite')),
  pypi('mcp-server-calculator', 1, server('mcp-server-calculator')),
  pypi('mcp-text-editor', 1, server('mcp-text-editor')),
  pypi('excel-mcp-server', 2, server('excel-mcp-server', 'stdio'), env('EXCEL_FILES_PATH={scratch}')),
  pypi('office-word-mcp-server', 1, server('word_mcp_server'), skip('convert_to_pdf')),
  pypi('langchain-community', 2, { kind: 'module', source: langchainToolkits }, env('FILES_ROOT={scratch}')),
  npm(
    'jsonrepair',
    '3.15.0',
    parser(
      "import { jsonrepair } from 'jsonrepair'\nexport const parse = (text) => JSON.parse(jsonrepair(text))",
    ),
  ),
  npm('best-effort-json-parser', '1.5.1', parser("export { parse } from 'best-effort-json-parser'")),
  pypi('json-repair', 2, parser('from json_repair import loads as parse')),
]
