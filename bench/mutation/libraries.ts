import type { Config } from '../../harness/index.ts'

export interface Library {
  name: string
  version: string
  /** On PyPI, the name of its Python package. */
  module?: string
  /** It was not run, nor its handlers read, while snapshots were being built. */
  isSetAside: boolean
  /** The lines of each file that handle calls: no declarations, descriptions or start-up. */
  handlers: Record<string, [first: number, last: number][]>
  /** What follows `node` or `python`. */
  args: string[]
  env?: Config['env']
  /** The folders of its own tests in its source distribution. */
  tests?: string[]
}

const official = '2026.8.31'
const python = (module: string, entry: string, ...args: string[]): Pick<Library, 'module' | 'args'> => ({
  module,
  args: ['-c', `import ${module}; ${module}.${entry}()`, ...args],
})

const whole = (...files: string[]): Library['handlers'] =>
  Object.fromEntries(files.map((file) => [file, [[1, Infinity]]]))

export const libraries: Library[] = [
  {
    name: '@modelcontextprotocol/server-memory',
    version: official,
    isSetAside: false,
    handlers: { 'dist/index.js': [[47, 208]] },
    args: ['dist/index.js'],
    env: { MEMORY_FILE_PATH: '{scratch}/memory.jsonl' },
  },
  {
    name: '@modelcontextprotocol/server-filesystem',
    version: official,
    isSetAside: false,
    handlers: { 'dist/lib.js': [[17, 393]] },
    args: ['dist/index.js', '{scratch}'],
  },
  {
    name: 'mcp-server-sqlite',
    version: '2025.4.25',
    isSetAside: false,
    handlers: {
      'mcp_server_sqlite/server.py': [
        [120, 162],
        [314, 370],
      ],
    },
    ...python('mcp_server_sqlite', 'main', '--db-path', '{scratch}/db.sqlite'),
  },
  {
    name: '@kazuph/mcp-taskmanager',
    version: '1.1.1',
    isSetAside: false,
    handlers: {
      'dist/index.js': [
        [220, 564],
        [588, 714],
      ],
    },
    args: ['dist/index.js'],
    env: { TASK_MANAGER_FILE_PATH: '{scratch}/tasks.json' },
  },
  {
    name: '@modelcontextprotocol/server-sequential-thinking',
    version: official,
    isSetAside: false,
    handlers: { 'dist/lib.js': [[1, 78]] },
    args: ['dist/index.js'],
  },
  {
    name: 'mcp-server-time',
    version: '2025.9.25',
    isSetAside: false,
    handlers: {
      'mcp_server_time/server.py': [
        [53, 121],
        [174, 204],
      ],
    },
    ...python('mcp_server_time', 'main'),
    tests: ['test'],
  },
  {
    name: 'mcp-text-editor',
    version: '1.0.2',
    isSetAside: false,
    handlers: {
      'mcp_text_editor/server.py': [
        [82, 106],
        [176, 245],
      ],
      'mcp_text_editor/text_editor.py': [[1, 447]],
    },
    ...python('mcp_text_editor', 'run'),
    tests: ['tests'],
  },
  {
    name: 'todo-txt-mcp',
    version: '1.0.2',
    isSetAside: true,
    handlers: whole(
      ...[
        'services/todo_service',
        'services/file_service',
        'models/todo',
        'tools/crud_tools',
        'tools/list_tools',
      ].map((name) => `todo_txt_mcp/${name}.py`),
    ),
    module: 'todo_txt_mcp',
    args: ['-c', 'from todo_txt_mcp.server import main; main()', '{scratch}/todo.txt'],
    tests: ['tests'],
  },
  {
    name: 'gnomon-mcp',
    version: '0.1.2',
    isSetAside: true,
    handlers: whole('gnomon_mcp/tools/calc_tools.py', 'gnomon_mcp/tools/calendar_tools.py'),
    module: 'gnomon_mcp',
    args: ['-m', 'gnomon_mcp'],
    tests: ['tests'],
  },
  {
    name: 'mcp-units',
    version: '0.3.3',
    isSetAside: true,
    handlers: whole(
      ...['converters/temperature', 'converters/volume', 'converters/weight', 'utils/validation'].map(
        (name) => `mcp_units/${name}.py`,
      ),
    ),
    module: 'mcp_units',
    args: ['-m', 'mcp_units.server'],
  },
]
