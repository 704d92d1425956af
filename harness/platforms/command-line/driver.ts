import { availableParallelism } from 'node:os'
import pLimit from 'p-limit'
import type { Outcome } from '../../core/call.ts'
import { GateError } from '../../core/errors.ts'
import type { Completed, Launcher, LaunchOptions } from '../../core/launcher.ts'
import type { CliSettings } from '../../core/settings/platform.ts'
import { findStackTrace } from '../../oracle/raw-errors.ts'
import { outcomeOfResult } from '../../oracle/refusals.ts'
import type { Driver, Host } from '../driver.ts'
import { timedOut } from '../http.ts'
import { environmentOf, credentialsOf } from '../credentials.ts'

const withoutLastNewline = (text: string): string => text.replace(/\r?\n$/, '')

/** Runs the program once for each call. */
export class CliDriver implements Driver<string[]> {
  readonly pids = []
  readonly remote = false
  readonly #launcher: Launcher
  readonly #command: string[]
  readonly #options: LaunchOptions
  /** More processes than cores would only eat into each other's deadlines. */
  readonly #inTurn = pLimit(availableParallelism())

  constructor({ launcher, settings }: Host, { command, cwd, env, encode, model }: CliSettings) {
    if (!command) throw new GateError('The cli platform needs "command".')
    const namesSkill = encode || model || command.some((word) => word.includes('{skill}'))
    this.#launcher = launcher
    this.#command = (namesSkill ? command : [...command, '{skill}']).map((word) => launcher.expand(word))
    this.#options = { cwd, env: environmentOf(credentialsOf(launcher, settings).variables, env) }
  }

  run(argv: string[], skill: string, timeoutMs: number): Promise<Completed> {
    const program = this.#command.map((word) => word.replaceAll('{skill}', () => skill))
    return this.#inTurn(() => this.#launcher.run([...program, ...argv], { ...this.#options, timeoutMs }))
  }

  async deliver(argv: string[], skill: string, timeoutMs: number): Promise<Outcome> {
    const { code, description, stdout, stderr, timedOut: late } = await this.run(argv, skill, timeoutMs)
    if (late) return timedOut('cli', timeoutMs)
    if (code === null) return { kind: 'crashed', text: `The cli app ${description}. ${stderr}`.trim() }
    if (code === 0) return outcomeOfResult(withoutLastNewline(stdout))
    if (findStackTrace(stderr)) return { kind: 'threw', text: stderr, errorName: `exit code ${code}` }
    return outcomeOfResult(withoutLastNewline(stderr || stdout) || `It ${description}.`, 'refused')
  }

  async stop(): Promise<void> {}
}
