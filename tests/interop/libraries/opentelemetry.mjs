// Skills that the OpenTelemetry SDK traces. It takes its exporter and protocol from the environment.
import { context, propagation, SpanStatusCode, trace } from '@opentelemetry/api'
import { NodeSDK } from '@opentelemetry/sdk-node'

new NodeSDK().start()
const tracer = trace.getTracer('rooms')

export const tools = ['healthy', 'left_open', 'no_status', 'tells_secret'].map((name) => ({
  name,
  parameters: { type: 'object' },
  annotations: { readOnlyHint: true, openWorldHint: false },
}))

export function execute(name) {
  const attributes = { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': name }
  return tracer.startActiveSpan(`execute_tool ${name}`, { attributes }, async (span) => {
    const headers = { authorization: process.env.ROOMS_TOKEN }
    propagation.inject(context.active(), headers)
    try {
      const rooms = await (await fetch('https://rooms.example/', { headers })).json()
      if (rooms.error) throw new Error('The service is down.')
      span.end()
      return rooms
    } catch (error) {
      if (name === 'tells_secret') span.addEvent('request', headers)
      if (name !== 'no_status') span.setStatus({ code: SpanStatusCode.ERROR, message: error.message })
      if (name !== 'left_open') span.end()
      return { error: 'The rooms cannot be listed. Try again later.' }
    }
  })
}
