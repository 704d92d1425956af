import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { onTestFinished } from 'vitest'
import { configSchema } from '../../harness/core/settings/index.ts'
import { openInstruments } from '../../harness/instruments/index.ts'
import { fixture, project } from './gate.ts'

const commands = {
  node: [process.execPath, fixture('instruments/probe.mjs')],
  python: [process.env.SKILLGATE_TEST_PYTHON ?? 'python3', fixture('instruments/probe.py')],
}

/** A process with the instruments preloaded and the guard on, which makes a request with any client when asked. */
export async function startProbe(runtime: keyof typeof commands, config = {}, root = '.') {
  const settings = { ...configSchema.parse(config), root, seed: 1 }
  const scratch = project()
  const instruments = await openInstruments(
    settings as never,
    (text) => text.replace('{scratch}', scratch),
    () => 'probe',
  )
  const [program, ...args] = commands[runtime]
  const env = { PATH: process.env.PATH, ...instruments.environment({}) }
  const child = spawn(program, args, { env, stdio: ['pipe', 'pipe', 'inherit'] })
  onTestFinished(() => (child.kill(), instruments.close()))
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  await lines.next()
  instruments.guard('loopback')
  return {
    instruments,
    pid: child.pid,
    async ask(client: string, url: string): Promise<string> {
      child.stdin.write(`${client} ${url}\n`)
      return JSON.parse((await lines.next()).value)
    },
    async finish() {
      child.stdin.end()
      return (await once(child, 'exit'))[0]
    },
  }
}
