import { GateError } from '../../core/errors.ts'
import type { Launcher } from '../../core/launcher.ts'

export interface CredentialSettings {
  headers: Record<string, string>
  auth?: { command: string[] }
}

const commandTimeoutMs = 60_000
/** A token that has never worked is renewed only this often in a row, so that a wrong one cannot loop. */
const maxFruitlessRenewals = 2

/** The headers for a URL target, with a token from `auth.command` that is renewed when the server refuses it. */
export class Credentials {
  readonly #launcher: Launcher
  readonly #settings: CredentialSettings
  #current: Promise<Record<string, string>> | undefined
  #fruitlessRenewals = 0

  constructor(launcher: Launcher, settings: CredentialSettings) {
    this.#launcher = launcher
    this.#settings = settings
  }

  headers(): Promise<Record<string, string>> {
    return (this.#current ??= this.#obtain())
  }

  accepted(): void {
    this.#fruitlessRenewals = 0
  }

  /** Whether there are newer headers to try than the `refused` ones. Concurrent refusals share one renewal. */
  renew(refused: Promise<Record<string, string>>): boolean {
    if (this.#current !== refused) return true
    if (!this.#settings.auth || this.#fruitlessRenewals++ >= maxFruitlessRenewals) return false
    this.#current = this.#obtain()
    return true
  }

  async #obtain(): Promise<Record<string, string>> {
    const { headers, auth } = this.#settings
    const fixed = Object.fromEntries(
      Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
    )
    if (!auth) return fixed
    const ran = await this.#launcher.run(auth.command, { role: 'tool', timeoutMs: commandTimeoutMs })
    const token = ran.stdout.trim().replace(/^Bearer /i, '')
    if (ran.code !== 0)
      throw new GateError(
        `auth.command ${ran.timedOut ? 'did not end' : ran.description}. ${ran.stderr}`.trim(),
      )
    if (!/^\S+$/.test(token)) throw new GateError('auth.command must print a token and nothing else.')
    this.#launcher.addSecret('auth token', token)
    return { ...fixed, authorization: `Bearer ${token}` }
  }
}
