// Loaded into every Node process and worker thread of the library. It passes on V8's own counts.
import type { Debugger, Profiler } from 'node:inspector'
import { createRequire } from 'node:module'
import { setupVariable, type Description, type ScriptHits, type Setup } from '../protocol.ts'
import { ownCodeTest } from './own-code.ts'
import { watchThrows } from './throws.ts'

const require = createRequire(import.meta.url)
const { readFileSync }: typeof import('node:fs') = require('node:fs')
const { fileURLToPath, pathToFileURL }: typeof import('node:url') = require('node:url')

const packageRunner = /[\\/](?:np[mx](?:-cli)?|pnp[mx]|yarn|corepack)(?:\.c?js)?$/

function attempt<Value>(work: () => Value): Value | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}

function sourceMapOf(source: string, file: string): { json: string; file: string } | undefined {
  const [, link] = /^sourceMappingURL=(\S+)/.exec(source.slice(source.lastIndexOf('sourceMappingURL='))) ?? []
  if (!link) return undefined
  if (link.startsWith('data:'))
    return { json: Buffer.from(link.slice(link.indexOf(',') + 1), 'base64').toString(), file }
  const mapFile = fileURLToPath(new URL(link, pathToFileURL(file)))
  return { json: readFileSync(mapFile, 'utf8'), file: mapFile }
}

function serve(setup: Setup): void {
  const { Session }: typeof import('node:inspector') = require('node:inspector')
  const session = new Session()
  session.connect()
  /** A session on its own thread answers before `post` returns. */
  function post<Answer>(method: string, parameters: object = {}): Answer | undefined {
    let answer: unknown
    session.post(method, parameters, (_, result) => (answer = result))
    return answer as Answer | undefined
  }
  post('Profiler.enable')
  post('Profiler.startPreciseCoverage', { callCount: true, detailed: true })

  const isOwn = ownCodeTest(setup, process.argv[1])
  const scripts = new Map<number, { file: string; length: number } | undefined>()

  function take(): ScriptHits[] {
    const taken = post<Profiler.TakePreciseCoverageReturnType>('Profiler.takePreciseCoverage')
    return (taken?.result ?? []).flatMap(({ scriptId, url, functions }) => {
      const id = Number(scriptId)
      if (!scripts.has(id)) {
        const file = url.startsWith('file:') ? (attempt(() => fileURLToPath(url)) ?? '') : url
        scripts.set(id, isOwn(file) ? { file, length: functions[0]?.ranges[0]?.endOffset ?? 0 } : undefined)
      }
      const script = scripts.get(id)
      if (!script) return []
      const ranges: number[] = []
      for (const one of functions)
        for (const { startOffset, endOffset, count } of one.ranges) ranges.push(startOffset, endOffset, count)
      return { id, file: script.file, version: String(script.length), ranges }
    })
  }

  function describe(id: number): Description {
    const { file, length } = scripts.get(id)!
    let source = /\.[cm]?js$/.test(file) ? attempt(() => readFileSync(file, 'utf8')) : undefined
    if (source?.length !== length) {
      // A loader has compiled it. The debugger stays on, since V8 drops its counters when it goes off.
      post('Debugger.enable')
      post('Debugger.setSkipAllPauses', { skip: true })
      const scriptId = String(id)
      source = post<Debugger.GetScriptSourceReturnType>('Debugger.getScriptSource', {
        scriptId,
      })?.scriptSource
    }
    return { source: source ?? '', map: attempt(() => sourceMapOf(source ?? '', file)) }
  }

  let endWatch: (() => unknown) | undefined

  function answer(question: string): unknown {
    if (question === 'watch') return void (endWatch = watchThrows(session))
    if (question === 'thrown') return endWatch?.()
    if (question.startsWith('take')) return take()
    if (question === 'compared') return []
    if (question !== 'stop') return describe(Number(question.split(' ')[1]))
    post('Profiler.stopPreciseCoverage')
    return session.disconnect()
  }

  const { connect }: typeof import('node:net') = require('node:net')
  const socket = connect({ port: setup.port, host: '127.0.0.1', noDelay: true }).unref()
  socket.on('error', () => socket.destroy())
  // One short question is under way at a time, so it arrives whole.
  socket.on('data', (line) =>
    socket.write(`${JSON.stringify(attempt(() => answer(String(line).trim())) ?? null)}\n`),
  )
}

const setup = process.env[setupVariable]
if (setup && process.features.inspector && !packageRunner.test(process.argv[1] ?? ''))
  serve(JSON.parse(setup))
