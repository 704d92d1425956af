import { createServer } from 'node:http'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { listenOnLoopback } from '../../../harness/system/listen.ts'
import type { FrontAnswer } from '../../../loadtests/plan.ts'
import type { Sample, Task } from '../mix/task.ts'
import { Scheduler } from './scheduler.ts'

export interface Front {
  url: string
  schedulers: Scheduler[]
  /** Stops listening, and waits for the calls in flight. */
  close(): Promise<void>
}

/**
 * The loopback server that k6 drives. `POST /TRANSPORT` plays the next task of that transport's mix, and is answered when
 * the skill's final answer is in. Signing happens behind it, as k6 cannot sign with Ed25519.
 */
export async function openFront(
  { settings, seed }: SuiteContext,
  tasks: Task[],
  { port = 0, onPlayed }: { port?: number; onPlayed?: (task: Task, samples: Sample[]) => void },
): Promise<Front> {
  const schedulers = new Map(
    transportNames(tasks).map((name) => {
      const own = tasks.filter((task) => task.transport.name === name)
      return [`/${encodeURIComponent(name)}`, new Scheduler(own, settings.load, seed)]
    }),
  )
  const inFlight = new Set<Promise<unknown>>()

  const server = createServer({ keepAliveTimeout: 0 }, async (request, response) => {
    const scheduler = request.method === 'POST' && schedulers.get(request.url ?? '')
    if (!scheduler) return response.writeHead(404).end()
    const playing = scheduler.playNext()
    inFlight.add(playing)
    const { task, samples } = await playing
    onPlayed?.(task, samples)
    inFlight.delete(playing)
    const answer: FrontAnswer = samples.map(({ call, succeeded, durationMs }) => [
      call.skill,
      succeeded,
      durationMs,
    ])
    return response.end(JSON.stringify(answer))
  })
  const listening = await listenOnLoopback(server, { port, backlog: 4096 })

  return {
    url: `http://127.0.0.1:${listening}`,
    schedulers: [...schedulers.values()],
    async close() {
      server.close().closeAllConnections()
      await Promise.all(inFlight)
    },
  }
}

export function transportNames(tasks: Task[]): string[] {
  return [...new Set(tasks.map((task) => task.transport.name))]
}
