/** A published library, and how it is gated. Each was read first: what is skipped reaches out, runs programs or waits. */
export type Library = { name: string; start: Start; env?: Record<string, string>; skip?: string[] } & (
  | { from: 'npm'; version: string }
  /** The version is pinned in the requirements file. Servers written for the two majors of the MCP SDK cannot share one. */
  | { from: 'pypi'; requirements: 'mcp-1.txt' | 'mcp-2.txt' }
)

export type Start =
  | { kind: 'server'; program: string; args: string[] }
  /** A file in `modules/` that exports the library's skills, or its `parse`. */
  | { kind: 'module' | 'parser'; file: string }

type Options = Pick<Library, 'env' | 'skip'>

const server = (program: string, ...args: string[]): Start => ({ kind: 'server', program, args })
const toolkit = (file: string): Start => ({ kind: 'module', file })
const parser = (file: string): Start => ({ kind: 'parser', file })

function npm(name: string, version: string, start: Start, options?: Options): Library {
  return { from: 'npm', name, version, start, ...options }
}

function pypi(name: string, sdk: 1 | 2, start: Start, options?: Options): Library {
  return { from: 'pypi', name, requirements: `mcp-${sdk}.txt`, start, ...options }
}

const official = '2026.8.31'
const memoryFile = { env: { MEMORY_FILE_PATH: '{scratch}/m.jsonl' } }
const filesRoot = { env: { FILES_ROOT: '{scratch}' } }

export const libraries: Library[] = [
  npm('@modelcontextprotocol/server-memory', official, server('mcp-server-memory'), memoryFile),
  npm('@modelcontextprotocol/server-filesystem', official, server('mcp-server-filesystem', '{scratch}')),
  npm('@modelcontextprotocol/server-sequential-thinking', official, server('mcp-server-sequential-thinking')),
  npm('@modelcontextprotocol/server-everything', official, server('mcp-server-everything'), {
    skip: ['trigger-*', 'toggle-*', 'simulate-*', 'gzip-*', 'get-env'],
  }),
  npm('@coo-quack/calc-mcp', '2.1.1', server('calc-mcp')),
  npm('@allpepper/memory-bank-mcp', '0.2.2', server('mcp-server-memory-bank'), {
    env: { MEMORY_BANK_ROOT: '{scratch}' },
  }),
  npm('@kazuph/mcp-taskmanager', '1.1.1', server('mcp-taskmanager'), {
    env: { TASK_MANAGER_FILE_PATH: '{scratch}/tasks.json' },
  }),
  npm('time-mcp', '1.0.6', server('time-mcp')),
  npm('mcp-sequentialthinking-tools', '0.0.3', server('mcp-sequentialthinking-tools')),
  npm('@itseasy21/mcp-knowledge-graph', '1.0.7', server('mcp-knowledge-graph'), memoryFile),
  npm('mcp-memory-libsql', '0.0.17', server('mcp-memory-libsql'), {
    env: { LIBSQL_URL: 'file:{scratch}/m.db' },
  }),
  npm('drawio-mcp', '1.6.0', server('drawio-mcp')),
  npm('mcp-shrimp-task-manager', '1.0.21', server('mcp-shrimp-task-manager'), {
    env: { DATA_DIR: '{scratch}' },
    skip: ['query_task', 'get_task_detail'],
  }),
  npm('@stevestomp/ohno-mcp', '0.20.0', server('ohno-mcp'), { env: { OHNO_DB_PATH: '{scratch}/tasks.db' } }),
  npm('jsonrepair', '3.15.0', parser('jsonrepair.mjs')),
  npm('best-effort-json-parser', '1.5.1', parser('best-effort.mjs')),
  pypi('mcp-server-time', 2, server('mcp-server-time')),
  pypi('mcp-server-sqlite', 1, server('mcp-server-sqlite', '--db-path', '{scratch}/db.sqlite')),
  pypi('mcp-server-calculator', 1, server('mcp-server-calculator')),
  pypi('mcp-text-editor', 1, server('mcp-text-editor')),
  pypi('mcp-server-duckdb', 1, server('mcp-server-duckdb', '--db-path', '{scratch}/db.duckdb')),
  pypi('mcp-todo', 1, server('mcp-todo')),
  pypi('mcp-chess', 1, server('mcp-chess')),
  pypi('csv-mcp-server', 1, server('csv-editor'), { skip: ['load_csv_from_url'] }),
  pypi('agent-toolkit-mcp-server', 1, server('agent-toolkit-mcp-server')),
  pypi('langchain-community', 2, toolkit('langchain_toolkits.py'), filesRoot),
  pypi('agno', 2, toolkit('agno_toolkits.py'), filesRoot),
  pypi('json-repair', 2, parser('repair.py')),
  pypi('excel-mcp-server', 2, server('excel-mcp-server', 'stdio'), {
    env: { EXCEL_FILES_PATH: '{scratch}' },
  }),
  pypi('office-word-mcp-server', 1, server('word_mcp_server'), { skip: ['convert_to_pdf'] }),
]
