import { createServer, type Socket } from 'node:net'
import type { SpanListener, Traces } from '../core/traces.ts'
import { listenOnLoopback } from '../system/listen.ts'

export interface TraceReceiver extends Traces {
  /** The variables that send a process's spans here. */
  readonly environment: Record<string, string>
  close(): void
}

function environmentFor(port: number): Record<string, string> {
  const url = `http://127.0.0.1:${port}`
  return {
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    // This one wins, and a .env file may set it. It has no path, which a gRPC exporter would refuse.
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: url,
    OTEL_TRACES_SAMPLER: 'always_on',
    OTEL_BSP_SCHEDULE_DELAY: '25',
    // Tells the preloads that an export is no request to an upstream.
    SKILLGATE_OTLP_PORT: String(port),
  }
}

/** An OTLP receiver on loopback. Most libraries export nothing, so the protocol's code loads on first use. */
export async function openTraceReceiver(onArrival: () => void): Promise<TraceReceiver> {
  const listeners = new Set<SpanListener>()
  const sockets = new Set<Socket>()
  let loading: Promise<(socket: Socket) => void> | undefined
  const server = createServer((socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)))
    loading ??= import('./transports.ts').then(({ serveOtlp }) => serveOtlp(listeners, onArrival))
    void loading.then((serve) => serve(socket))
  })
  return {
    environment: environmentFor(await listenOnLoopback(server.unref())),
    subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    close() {
      server.close()
      for (const socket of sockets) socket.destroy()
    },
  }
}
