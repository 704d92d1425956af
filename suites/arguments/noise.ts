import type { Call } from '../../harness/core/call.ts'
import { templateOf } from '../../harness/evidence/text.ts'
import { type Context } from './codes.ts'

/** Finds who prints to an MCP server's stdout. */
export class NoiseWatch {
  readonly #context: Context
  /** What the server prints as it starts, which every restart repeats. */
  readonly #atStart: Set<string>
  readonly #unexplained = new Map<string, string>()
  #blamed = false

  constructor(context: Context) {
    this.#context = context
    const lines = context.library.takeNoise()
    this.#atStart = new Set(lines.map(templateOf))
    if (lines.length > 0)
      this.#report({ place: 'start', message: 'As it starts, the server prints to stdout.' }, lines)
  }

  /** Sets aside what was printed while several skills were being called. */
  setAside(): string[] {
    const lines = this.#context.library.takeNoise().filter((line) => !this.#atStart.has(templateOf(line)))
    for (const line of lines) this.#unexplained.set(templateOf(line), line)
    return lines
  }

  /** If anything was printed during these calls, repeats them one by one until it is again. */
  async blame(calls: readonly Call[]): Promise<void> {
    if (this.setAside().length === 0) return
    for (const call of calls) {
      await this.#context.library.call(call)
      const lines = this.setAside()
      if (lines.length === 0) continue
      this.#blamed = true
      return this.#report(
        { skill: call.skill, input: call.args, message: 'During this call, the server prints to stdout.' },
        lines,
      )
    }
  }

  finish(): void {
    this.setAside()
    if (!this.#blamed && this.#unexplained.size > 0)
      this.#report({ message: 'The server prints to stdout.' }, [...this.#unexplained.values()])
  }

  #report(
    about: { message: string; place?: string; skill?: string; input?: unknown },
    lines: string[],
  ): void {
    this.#context.report({ code: 'stdout-noise', ...about, observed: lines.slice(0, 5).join('\n') })
  }
}
