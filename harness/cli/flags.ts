import type { Flag } from './command.ts'

export const nameOf = ({ usage }: Flag): string => usage.slice(2).split(' ')[0] ?? ''

/** The shared options with these names. */
export function sharedFlags(...names: string[]): Flag[] {
  return gateFlags.filter((flag) => names.includes(nameOf(flag)))
}

/** The options of every command that starts a library. */
export const gateFlags: Flag[] = [
  {
    usage: '--config <file>',
    type: 'path',
    description: 'The config; skillgate.config.* is found by itself',
  },
  { usage: '--suite <a,b>', key: 'suites', type: 'list', description: 'Run only these suites' },
  { usage: '--all', key: 'all', description: 'Run every suite that the config makes possible' },
  { usage: '--allow <glob>', key: 'allow', type: 'list', description: 'More skills that may be called' },
  {
    usage: '--read-only <glob>',
    key: 'readOnly',
    type: 'list',
    description: 'Skills that change nothing, though not annotated so; implies --allow',
  },
  {
    usage: '--skip <glob>',
    key: 'skip',
    type: 'list',
    description: 'Skills that are never called; wins over --allow and cases',
  },
  {
    usage: '--require <glob>',
    key: 'require',
    type: 'list',
    description: 'Skills that must succeed at least once',
  },
  {
    usage: '--cases <file>',
    key: 'cases',
    type: 'path',
    repeatable: true,
    description: 'A YAML or JSON file of cases',
  },
  {
    usage: '--disposable <host:port|path>',
    key: 'disposable',
    type: 'maybe-path',
    repeatable: true,
    description: "What generated writes may change for real; '*' is the whole machine",
  },
  {
    usage: '--allow-host <host>',
    key: 'allowHosts',
    type: 'list',
    description: 'An outside host that the library may reach',
  },
  {
    usage: '--allow-remote',
    key: 'allowRemote',
    description: 'Send generated calls to a target on another machine',
  },
  {
    usage: '--header <name: value>',
    key: 'headers',
    type: 'header',
    description: 'A header for a URL target',
  },
  { usage: '--env <NAME[=VALUE]>', key: 'env', repeatable: true, description: 'A variable for the library' },
  {
    usage: '--python <program>',
    key: 'python',
    description: "The interpreter for a Python library, if not the project's own",
  },
  { usage: '--seed <n>', key: 'seed', type: 'number', description: 'The same seed gives the same inputs' },
  {
    usage: '--runs <n>',
    key: 'runs',
    type: 'number',
    description: 'Random inputs for each skill, on top of the systematic ones',
  },
  {
    usage: '--timeout <10s>',
    key: 'timeout',
    description: 'Deadline of one call, unless the skill declares its own',
  },
  {
    usage: '--provider <a,b>',
    key: 'providers',
    type: 'list',
    description: 'Providers that must accept the declarations',
  },
  {
    usage: '--judge <model>',
    key: 'judge.model',
    description: 'A model to grade error messages and pick skills',
  },
  { usage: '--judge-url <url>', key: 'judge.baseUrl', description: 'Its OpenAI-compatible base URL' },
  { usage: '--duration <30s>', key: 'load.duration', description: 'Length of the load test' },
  {
    usage: '--profile <name>',
    key: 'load.profile',
    description: '"release" runs the load test for 10 minutes',
  },
  {
    usage: '--lock <file>',
    key: 'lock',
    type: 'path',
    description: 'The lock file; default skillgate.lock.json',
  },
  {
    usage: '--snapshots <dir>',
    key: 'snapshots',
    type: 'path',
    description: 'The folder of snapshots; default skillgate.snapshots',
  },
  { usage: '--against <ref>', key: 'against', description: 'Compare behaviour with that of a git ref' },
  { usage: '--offline', key: 'offline', description: 'drift reads no remote source' },
  { usage: '--strict', key: 'strict', description: 'Warnings fail the gate too' },
  { usage: '--shard <i/n>', key: 'shard', description: 'Run one part of the gate; "merge" joins the parts' },
  {
    usage: '--time-limit <60s>',
    key: 'timeLimit',
    description: 'A cap on the whole run; what it cuts is reported',
  },
  {
    usage: '--workers <n>',
    key: 'workers',
    type: 'number',
    description: 'Instances of the library side by side; default up to one for each core',
  },
  {
    usage: '--changed <ref>',
    key: 'changed',
    description: 'Fuzz only the skills that the changes since a git revision can touch',
  },
  { usage: '--verbose', description: 'Print every finding, gap and table' },
  { usage: '--trace', key: 'trace', description: 'Write every call to trace.jsonl' },
  { usage: '--out <dir>', key: 'out', type: 'path', description: 'The folder for reports; default reports' },
]
