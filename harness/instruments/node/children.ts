import { preloadVariables } from '../protocol.ts'
import { require, setup } from './link.ts'

type Environment = Record<string, string | undefined>

const withPreloads = (env: Environment): Environment => ({ ...env, ...preloadVariables(setup, env) })

/** A child that is given an environment of its own, as MCP clients give their servers, must be guarded too. */
export function guardChildren(): void {
  const children = require('node:child_process')

  // Every way to start a child but the synchronous ones ends in this method.
  const { spawn } = children.ChildProcess.prototype
  children.ChildProcess.prototype.spawn = function (options: { envPairs?: string[] }): unknown {
    const env = Object.fromEntries((options.envPairs ?? []).map((pair) => pair.split(/=(.*)/s, 2)))
    const envPairs = Object.entries(withPreloads(env)).map((entry) => entry.join('='))
    return spawn.call(this, { ...options, envPairs })
  }

  const hasEnv = (arg: unknown): arg is { env: Environment } =>
    Boolean((arg as { env?: unknown } | null)?.env)
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    const original: (...args: unknown[]) => unknown = children[name]
    children[name] = (...args: unknown[]): unknown =>
      original(...args.map((arg) => (hasEnv(arg) ? { ...arg, env: withPreloads(arg.env) } : arg)))
  }
}
