import { describeFailure, GateError } from '../core/errors.ts'
import { didYouMean } from '../evidence/did-you-mean.ts'
import { printable } from '../evidence/text.ts'
import type { Command, Invocation } from './command.ts'
import { commands } from './commands/index.ts'
import { helpFor, overview } from './help.ts'
import { parseInvocation } from './parse.ts'

const commandNames = commands.map(({ usage }) => usage.split(' ')[0] ?? '')
const commandNamed = (name = ''): Command | undefined => commands[commandNames.indexOf(name)]

/** What follows "--" is a server's command, which may have a `-h` of its own. */
function asksForHelp(words: string[]): boolean {
  const ours = words.includes('--') ? words.slice(0, words.indexOf('--')) : words
  return ours[0] === 'help' || ours.includes('--help') || ours.includes('-h')
}

function noSuchCommand(name: string): GateError {
  const asTarget = /[./]/.test(name) ? ` Did you mean "skillgate run ${name}"?` : ''
  const advice = didYouMean(name, commandNames) || asTarget
  return new GateError(`There is no command "${name}".${advice} See "skillgate --help".`)
}

async function dispatch(words: string[]): Promise<number> {
  const [name, ...args] = words
  if (name === undefined || asksForHelp(words)) {
    const topic = commandNamed(name) ?? commandNamed(args[0])
    process.stdout.write(topic ? helpFor(topic) : overview(commands))
    return name === undefined ? 2 : 0
  }
  const command = commandNamed(name)
  if (!command) throw noSuchCommand(name)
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
  // A reader such as `head` may close the pipe early, which must not change the verdict.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw new GateError(`The output cannot be written: ${error.message}`)
  })
  // Node's own exit code for these is 1, which would read as a finding.
  process.on('uncaughtException', (error) => process.off('exit', endEarly).exit(complain(error)))
  return dispatch(args)
    .catch(complain)
    .finally(() => process.off('exit', endEarly))
}
