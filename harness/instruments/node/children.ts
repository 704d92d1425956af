import { preloadVariables } from '../protocol.ts'
import { require, setup } from './link.ts'

type Environment = Record<string, string | undefined>

const withPreloads = (env: Environment): Environment => ({ ...env, ...preloadVariables(setup, env) })

/** A child that is given an environment of its own, as MCP clients give their servers, must be guarded too. */
export function guardChildren(): void {
  const children = require('node:child_process')
  // This process is redirected at the socket, and its clients behave as they do with no proxy.
  for (const [name, value] of Object.entries(setup.gateway.variables))
    if (process.env[name] === value) delete process.env[name]

  // Every way to start a child but the synchronous ones ends in this method.
  const { spawn } = children.ChildProcess.prototype
  children.ChildProcess.prototype.spawn = function (options: { envPairs?: string[] }): unknown {
    const env = Object.fromEntries((options.envPairs ?? []).map((pair) => pair.split(/=(.*)/s, 2)))
    const envPairs = Object.entries(withPreloads(env)).map((entry) => entry.join('='))
    return spawn.call(this, { ...options, envPairs })
  }

  const isOptions = (arg: unknown): arg is { env?: Environment } =>
    typeof arg === 'object' && arg !== null && !Array.isArray(arg)
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) {
    const original: (...args: unknown[]) => unknown = children[name]
    children[name] = (file: unknown, ...rest: unknown[]): unknown => {
      const options = rest.find(isOptions)
      const env = withPreloads(options?.env ?? process.env)
      return original(file, ...rest.filter(Array.isArray), { ...options, env })
    }
  }
}
