import { renameSync, rmSync, writeFileSync } from 'node:fs'
import type { OutboundRequest, Upstreams } from '../core/instruments.ts'
import { faultAnswers, sparedPattern } from './faults.ts'
import type { Entry, Watch } from './protocol.ts'
import { readRequest } from './read-request.ts'

interface Recording extends Watch {
  requests: OutboundRequest[]
  /** The bytes so far of the requests that preloads report. */
  tapped: Map<string, { request: OutboundRequest; chunks: Buffer[] }>
}

export interface RecorderOptions {
  watchFile: string
  /** Token endpoints that faults hit too. */
  namedEndpoints: string[]
  /** Matches the `host:port`s in `allowHosts`. */
  allowedOrigins: string
  /** Brings the journal's new entries to `take`. */
  drain(): void
  currentSkill(): string | undefined
}

export interface Recorder extends Pick<Upstreams, 'record' | 'withFault'> {
  take(entry: Extract<Entry, { id: string }>): void
  /** Takes a request that has reached the gateway, and gives the fault that is to answer it. */
  see(request: OutboundRequest): string | undefined
  watch(): Watch | undefined
}

export function createRecorder(options: RecorderOptions): Recorder {
  const { watchFile, namedEndpoints, allowedOrigins, drain, currentSkill } = options
  const recordings = new Set<Recording>()
  const hits = new WeakMap<object, number>()
  let faults = 0

  function watch(): Watch | undefined {
    if (recordings.size === 0) return undefined
    const latest = <Key extends keyof Watch>(key: Key): Watch[Key] =>
      [...recordings].findLast((recording) => recording[key])?.[key]
    return {
      fault: latest('fault'),
      standIns: latest('standIns'),
      kept: latest('kept'),
      delayMs: latest('delayMs'),
    }
  }

  function publish(): void {
    if (recordings.size === 0) return rmSync(watchFile, { force: true })
    writeFileSync(`${watchFile}.next`, JSON.stringify(watch()))
    renameSync(`${watchFile}.next`, watchFile)
  }

  async function during<Result>(
    work: () => Promise<Result>,
    wanted: Watch,
  ): Promise<{ result: Result; requests: OutboundRequest[] }> {
    const recording: Recording = { ...wanted, requests: [], tapped: new Map() }
    drain()
    recordings.add(recording)
    try {
      publish()
      const result = await work()
      drain()
      for (const { request, chunks } of recording.tapped.values())
        Object.assign(request, readRequest(Buffer.concat(chunks)))
      return { result, requests: recording.requests }
    } finally {
      recordings.delete(recording)
      publish()
    }
  }

  return {
    watch,
    record: (work, { standIns, answers, delayMs } = {}) =>
      during(work, { standIns, delayMs, kept: answers ? allowedOrigins : undefined }),
    withFault: (fault, work, { times = Number.MAX_SAFE_INTEGER, only } = {}) =>
      during(work, {
        fault: {
          id: ++faults,
          answer: faultAnswers[fault],
          times,
          spared: sparedPattern(namedEndpoints, only),
        },
      }),
    take(entry) {
      for (const { requests, tapped } of recordings) {
        if (entry.kind === 'bytes') {
          tapped.get(entry.id)?.chunks.push(Buffer.from(entry.base64, 'base64'))
          continue
        }
        const { url, faulted } = entry
        const request = { method: '', url, headers: {}, body: '', faulted, skill: currentSkill() }
        requests.push(request)
        tapped.set(entry.id, { request, chunks: [] })
      }
    },
    see(request) {
      drain()
      request.skill = currentSkill()
      for (const { requests } of recordings) requests.push(request)
      const fault = watch()?.fault
      if (
        !fault ||
        new RegExp(fault.spared, 'i').test(`${request.method} ${request.url.replace(/\?.*/, '')}`)
      )
        return undefined
      hits.set(fault, (hits.get(fault) ?? 0) + 1)
      request.faulted = hits.get(fault)! <= fault.times
      return request.faulted ? fault.answer : undefined
    },
  }
}
