import { renameSync, rmSync, writeFileSync } from 'node:fs'
import type { OutboundRequest, Upstreams } from '../core/instruments.ts'
import { faultAnswers, sparedPattern } from './faults.ts'
import type { Entry, Watch } from './protocol.ts'
import { readRequest } from './read-request.ts'

interface Captured {
  url: string
  faulted: boolean
  skill: string | undefined
  chunks: Buffer[]
}

interface Recording extends Watch {
  captured: Map<string, Captured>
}

export interface RecorderOptions {
  watchFile: string
  /** Token endpoints that faults hit too. */
  namedEndpoints: string[]
  /** Brings the journal's new entries to `take`. */
  drain(): void
  currentSkill(): string | undefined
}

export interface Recorder extends Upstreams {
  take(entry: Extract<Entry, { id: string }>): void
}

export function createRecorder({
  watchFile,
  namedEndpoints,
  drain,
  currentSkill,
}: RecorderOptions): Recorder {
  const recordings = new Set<Recording>()
  let faults = 0

  function publish(): void {
    if (recordings.size === 0) return rmSync(watchFile, { force: true })
    const watch: Watch = { fault: [...recordings].findLast(({ fault }) => fault)?.fault }
    writeFileSync(`${watchFile}.next`, JSON.stringify(watch))
    renameSync(`${watchFile}.next`, watchFile)
  }

  async function during<Result>(
    work: () => Promise<Result>,
    fault?: Watch['fault'],
  ): Promise<{ result: Result; requests: OutboundRequest[] }> {
    const recording: Recording = { fault, captured: new Map() }
    drain()
    recordings.add(recording)
    try {
      publish()
      const result = await work()
      drain()
      const requests = [...recording.captured.values()].map(({ chunks, ...known }) => ({
        ...readRequest(Buffer.concat(chunks)),
        ...known,
      }))
      return { result, requests }
    } finally {
      recordings.delete(recording)
      publish()
    }
  }

  return {
    record: (work) => during(work),
    withFault: (fault, work, { times = Number.MAX_SAFE_INTEGER, only } = {}) =>
      during(work, {
        id: ++faults,
        answer: faultAnswers[fault],
        times,
        spared: sparedPattern(namedEndpoints, only),
      }),
    take(entry) {
      for (const { captured } of recordings) {
        if (entry.kind === 'bytes') captured.get(entry.id)?.chunks.push(Buffer.from(entry.base64, 'base64'))
        else
          captured.set(entry.id, {
            url: entry.url,
            faulted: entry.faulted,
            skill: currentSkill(),
            chunks: [],
          })
      }
    },
  }
}
