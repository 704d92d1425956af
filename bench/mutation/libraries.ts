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
/** `entry` is as in `[project.scripts]`. */
function python(entry: string, ...args: string[]): Pick<Library, 'module' | 'args'> {
  const [module, main] = entry.split(':')
  return { module: module!.split('.')[0], args: ['-c', `from ${module} import ${main}; ${main}()`, ...args] }
}

/** Every line of the files in `folder` that `names` lists. */
const whole = (folder: string, names: string, ending = 'py'): Library['handlers'] =>
  Object.fromEntries(names.split(' ').map((name) => [`${folder}/${name}.${ending}`, [[1, Infinity]]]))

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
    ...python('mcp_server_sqlite:main', '--db-path', '{scratch}/db.sqlite'),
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
    ...python('mcp_server_time:main'),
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
    ...python('mcp_text_editor:run'),
    tests: ['tests'],
  },
  {
    name: 'todo-txt-mcp',
    version: '1.0.2',
    isSetAside: false,
    handlers: whole(
      'todo_txt_mcp',
      'services/todo_service services/file_service models/todo tools/crud_tools tools/list_tools',
    ),
    ...python('todo_txt_mcp.server:main', '{scratch}/todo.txt'),
    tests: ['tests'],
  },
  {
    name: 'gnomon-mcp',
    version: '0.1.2',
    isSetAside: false,
    handlers: whole('gnomon_mcp/tools', 'calc_tools calendar_tools'),
    module: 'gnomon_mcp',
    args: ['-m', 'gnomon_mcp'],
    tests: ['tests'],
  },
  {
    name: 'mcp-units',
    version: '0.3.3',
    isSetAside: false,
    handlers: whole(
      'mcp_units',
      'converters/temperature converters/volume converters/weight utils/validation',
    ),
    module: 'mcp_units',
    args: ['-m', 'mcp_units.server'],
  },
  {
    name: 'exact-calc-mcp',
    version: '0.1.0',
    isSetAside: false,
    handlers: whole('exact_calc_mcp', 'engine_py'),
    ...python('exact_calc_mcp.server:main'),
    tests: ['tests'],
  },
  {
    name: 'subnet-calculator-mcp',
    version: '0.1.2',
    isSetAside: false,
    handlers: whole('subnet_calculator_mcp', 'calculators validators'),
    ...python('subnet_calculator_mcp.server:main'),
    tests: ['tests'],
  },
  {
    name: 'universal-json-agent-mcp',
    version: '0.2.1',
    isSetAside: false,
    handlers: whole(
      'universal_json_agent_mcp/tools',
      'stats query export introspect aggregate load explore transform advanced_query',
    ),
    ...python('universal_json_agent_mcp.server:main'),
    tests: ['tests'],
  },
  {
    name: 'clinical-calc-mcp',
    version: '0.1.0',
    isSetAside: false,
    handlers: whole('clinical_calc_mcp', 'server'),
    ...python('clinical_calc_mcp.server:main'),
    tests: ['tests'],
  },
  {
    name: 'mcp-datetimeday',
    version: '0.1.0',
    isSetAside: false,
    handlers: whole('mcp_datetimeday', 'server'),
    ...python('mcp_datetimeday.server:main'),
  },
  {
    name: '@landicefu/divide-and-conquer-mcp-server',
    version: '1.1.1',
    isSetAside: false,
    handlers: { 'build/index.js': [[363, 1085]] },
    args: ['build/index.js'],
  },
  {
    name: 'tackit',
    version: '0.9.2',
    isSetAside: false,
    handlers: whole('tackit', 'core plan'),
    module: 'tackit',
    // Its store is the one above the working directory.
    args: [
      '-c',
      'import os, sys; from tackit import db, mcp_server; os.chdir(sys.argv[1]); db.init_store(); mcp_server.run()',
      '{scratch}',
    ],
  },
  {
    name: 'bugledger-mcp',
    version: '0.1.2',
    isSetAside: false,
    handlers: {
      ...whole(
        'bugledger_mcp/tools',
        'search_bugs resolve_bug update_bug get_patterns record_bug delete_bug',
      ),
      ...whole('bugledger_mcp/schema', 'search_bugs resolve_bug update_bug get_patterns record_bug'),
    },
    ...python('bugledger_mcp.mcp_server:main'),
  },
  {
    name: 'dsh-kanban-mcp',
    version: '0.1.2',
    isSetAside: false,
    handlers: whole('kanban_mcp', 'board models'),
    ...python('kanban_mcp.mcp_server:main'),
    tests: ['tests'],
  },
  {
    name: 'dag-planner-mcp',
    version: '1.0.0',
    isSetAside: false,
    handlers: whole('dag_planner_mcp/tools', 'query state io subagent scheduling validation planning'),
    ...python('dag_planner_mcp.server:main'),
    env: { DATABASE_URL: 'sqlite:///{scratch}/plans.db' },
    tests: ['tests'],
  },
  {
    name: 'unit-converter-mcp',
    version: '0.1.2',
    isSetAside: false,
    handlers: whole(
      'unit_converter_mcp/tools',
      'time energy temperature density speed volume batch computer power length mass pressure force angle area',
    ),
    ...python('unit_converter_mcp.server:main'),
    tests: ['tests'],
  },
  {
    name: 'job-worth-calculator-mcp',
    version: '1.0.0',
    isSetAside: false,
    handlers: whole('job_worth_calculator_mcp', 'main'),
    ...python('job_worth_calculator_mcp.main:main'),
  },
  {
    name: 'finance-calc-mcp',
    version: '0.2.0',
    isSetAside: false,
    handlers: whole('finance_calc_mcp', 'server'),
    ...python('finance_calc_mcp.server:main'),
  },
  {
    name: '@nmeierpolys/mcp-structured-memory',
    version: '0.2.3',
    isSetAside: false,
    handlers: whole(
      'dist/tools',
      'getMemorySummary moveListItem getFullMemory createMemory summaryHelpers updateListItem addToList addToListHelpers updateSection moveListItemHelpers searchWithinMemory getSection listMemories',
      'js',
    ),
    args: ['dist/index.js'],
  },
  {
    name: 'todo-mcp-server-kit',
    version: '0.2.0',
    isSetAside: false,
    handlers: whole('todo_mcp', 'data server'),
    ...python('todo_mcp.server:main'),
    tests: ['tests'],
  },
  {
    name: 'ide-memory-mcp',
    version: '1.0.0',
    isSetAside: false,
    handlers: whole('ide_memory_mcp', 'storage server'),
    ...python('ide_memory_mcp.cli:main'),
    tests: ['tests'],
  },
  {
    name: 'calcnook-mcp',
    version: '0.1.0',
    isSetAside: false,
    handlers: whole('calcnook_mcp/tools', 'core countries islamic'),
    ...python('calcnook_mcp.server:main'),
    tests: ['tests'],
  },
  {
    name: 'jp-business-calendar-mcp',
    version: '0.1.0',
    isSetAside: false,
    handlers: whole('jp_business_calendar_mcp', '__init__'),
    ...python('jp_business_calendar_mcp:main'),
  },
  {
    name: 'dsa-tracker-mcp',
    version: '1.0.1',
    isSetAside: false,
    handlers: whole('dsa_tracker_mcp', 'server'),
    ...python('dsa_tracker_mcp.server:main'),
  },
  {
    name: 'mcp-tasker',
    version: '1.8.1',
    isSetAside: false,
    handlers: whole(
      'tasker',
      'mcp/_status_methods mcp/_view_methods mcp/_render mcp/_common repo/_task_repo repo/_utils',
    ),
    module: 'tasker',
    // Its store is the one above the working directory.
    args: [
      '-c',
      'import os, pathlib, sys; from tasker import layout; from tasker.mcp import mcp; os.chdir(sys.argv[1]); layout.init_tasker_dir(pathlib.Path.cwd(), "tasker"); mcp.run()',
      '{scratch}',
    ],
    tests: ['tests'],
  },
  {
    name: 'claude-todo-emulator',
    version: '0.3.1',
    isSetAside: false,
    handlers: whole('src', 'tools/todo_write tools/todo_read state/persistence state/validators state/store'),
    ...python('src.server:main'),
    env: { WORKSPACE_FOLDER_PATHS: '{scratch}' },
  },
  {
    name: '@yodakeisuke/mcp-micromanage',
    version: '0.1.3',
    isSetAside: false,
    handlers: whole('dist', 'aggregates/workplan values/ticket values/pullRequest values/status', 'js'),
    args: ['dist/index.js'],
  },
  {
    name: 'ai-journal-mcp',
    version: '0.5.0',
    isSetAside: true,
    handlers: whole('ai_journal_mcp', 'server tasks store'),
    module: 'ai_journal_mcp',
    args: [
      '-c',
      'import sys; from ai_journal_mcp.cli import main; out, sys.stdout = sys.stdout, sys.stderr; main(["init", sys.argv[1] + "/work"]); sys.stdout = out; main(["serve"])',
      '{scratch}',
    ],
    tests: ['tests'],
  },
  {
    name: 'quantalogic-markdown-mcp',
    version: '0.2.2',
    isSetAside: true,
    handlers: whole('quantalogic_markdown_mcp', 'mcp_server stateless_processor'),
    ...python('quantalogic_markdown_mcp.cli:main'),
    tests: ['tests'],
  },
  {
    name: 'axiom-calculator-mcp',
    version: '1.0.0',
    isSetAside: true,
    handlers: whole('calculator/tools', 'loans investment mortgage'),
    ...python('calculator.server:main'),
  },
  {
    name: 'mcp-dice-roller',
    version: '0.1.0',
    isSetAside: true,
    handlers: whole('mcp_dice_roller', 'server'),
    ...python('mcp_dice_roller:main'),
  },
  {
    name: '@bitbonsai/mcpvault',
    version: '0.16.0',
    isSetAside: true,
    handlers: whole('dist/src', 'filesystem search frontmatter', 'js'),
    args: ['dist/server.js', '{scratch}'],
  },
]
