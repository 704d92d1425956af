import { didYouMean } from '../evidence/did-you-mean.ts'
import { describeFailure, GateError } from '../core/errors.ts'
import { printable } from '../evidence/text.ts'
import type { Invocation } from './command.ts'
import { commands } from './commands/index.ts'
import { helpFor, overview } from './help.ts'
import { parseInvocation } from './parse.ts'

const isHelp = (word: string | undefined): boolean => word === '--help' || word === '-h' || word === 'help'
const commandNames = commands.map(({ usage }) => usage.split(' ')[0] ?? '')

async function dispatch([name, ...args]: string[]): Promise<number> {
  const command = commands[commandNames.indexOf((isHelp(name) ? args[0] : name) ?? '')]
  const asksForHelp =
    isHelp(name) ||
    args.slice(0, [...args, '--'].indexOf('--')).some((word) => word !== 'help' && isHelp(word))
  if (name === undefined || asksForHelp) {
    process.stdout.write(command ? helpFor(command) : overview(commands))
    return name === undefined ? 2 : 0
  }
  if (!command)
    throw new GateError(
      `There is no command "${name}".${didYouMean(name, commandNames) || (/[./]/.test(name) ? ` Did you mean "skillgate run ${name}"?` : '')} See "skillgate --help".`,
    )
  let invocation: Invocation
  try {
    invocation = parseInvocation(command, args)
  } catch (error) {
    await command.onUsageError?.(error, args)
    throw error
  }
  return command.run(invocation)
}

function complain(error: unknown): number {
  process.stderr.write(`skillgate: ${printable(describeFailure(error))}\n`)
  return 2
}

/** Runs the command line and returns its exit code. */
export function main(args: string[]): Promise<number> {
  // A suite or a handler in the config may call `process.exit(0)`, which must not read as "ship".
  const endEarly = (): void => {
    process.exitCode = complain(new GateError('The process ended before the command had finished.'))
  }
  process.on('exit', endEarly)
  // Node's own exit code for these is 1, which would read as a finding.
  process.on('uncaughtException', (error) => process.off('exit', endEarly).exit(complain(error)))
  return dispatch(args)
    .catch(complain)
    .finally(() => process.off('exit', endEarly))
}
