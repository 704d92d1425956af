import type { Command } from './command.ts'
import { flagsOf } from './parse.ts'

function section(title: string, rows: (string | [string, string])[]): string[] {
  const width = Math.max(0, ...rows.map((row) => (typeof row === 'string' ? 0 : row[0].length)))
  const lines = rows.map((row) => `  ${typeof row === 'string' ? row : `${row[0].padEnd(width)}  ${row[1]}`}`)
  return rows.length > 0 ? ['', title, ...lines] : []
}

export function overview(commands: readonly Command[]): string {
  return [
    'skillgate tells you whether a library of agent skills is fit to ship.',
    ...section(
      'Commands',
      commands.map(({ usage, summary }) => [usage.replace(' [-- command...]', ''), summary]),
    ),
    ...section('Examples', commands[0]?.examples ?? []),
    ...section('Exit codes', [
      ['0', 'Ship'],
      ['1', 'Do not ship: there is an error finding, or with --strict a warning'],
      ['2', 'No verdict: the gate could not do what was asked, or checked too little to pass'],
    ]),
    '',
    '"skillgate <command> --help" lists the options of a command.\n',
  ].join('\n')
}

export function helpFor(command: Command): string {
  return [
    `skillgate ${command.usage}\n\n${command.summary}.`,
    ...section(
      'Options',
      flagsOf(command).map(({ usage, description }) => [usage, description]),
    ),
    ...section('Examples', command.examples),
    '',
  ].join('\n')
}
