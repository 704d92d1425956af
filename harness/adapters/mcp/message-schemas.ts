// What a server may send to a client of tools, after schema/<revision>/schema.json of the MCP specification.
// Members that a revision does not know are free in it.
import { z } from 'zod'
import { lastStatefulRevision, statefulRevisions, statelessRevision } from '../../core/mcp.ts'

type Shape = Record<string, z.ZodType>

export interface MessageSchemas {
  /** By the method of our request. The result of a call has a schema for each of its types. */
  results: Shape
  /** By the method of the server's request or notification. */
  params: Shape
}

const text = z.string()
const anyObject = z.object({})
const requestId = z.union([text, z.int()])
const role = z.enum(['user', 'assistant'])
const fraction = z.number().min(0).max(1)
const optional = (shape: Shape): Shape =>
  Object.fromEntries(Object.entries(shape).map(([key, schema]) => [key, schema.optional()]))
/** The official clients decode it with `atob`, which is laxer about padding and white space than RFC 4648. */
const base64 = text.regex(/^[A-Za-z0-9+/\s]*=?\s*=?\s*$/, 'Invalid input: expected Base64')

function build(revision: string): MessageSchemas {
  const since = (first: string, shape: Shape): Shape => (revision >= first ? shape : {})
  const isStateless = revision >= statelessRevision
  const meta = since('2025-06-18', optional({ _meta: anyObject }))
  const title = since('2025-06-18', optional({ title: text }))
  const icon = z.object({
    src: text,
    ...optional({ mimeType: text, sizes: text.array(), theme: z.enum(['light', 'dark']) }),
  })
  const icons = since('2025-11-25', optional({ icons: icon.array() }))
  const result = (shape: Shape): z.ZodType =>
    z.object({
      ...optional({ _meta: anyObject }),
      ...since(statelessRevision, { resultType: text }),
      ...shape,
    })
  const cacheable = since(statelessRevision, {
    ttlMs: z.int().min(0),
    cacheScope: z.enum(['public', 'private']),
  })

  const annotations = z.object(optional({ audience: role.array(), priority: fraction, lastModified: text }))
  const block = (type: string, shape: Shape): z.ZodObject =>
    z.object({ type: z.literal(type), ...optional({ annotations }), ...meta, ...shape })
  const media = { data: base64, mimeType: text }
  const resource = z
    .object({ uri: text, ...optional({ mimeType: text, text, blob: base64 }), ...meta })
    .refine((given) => 'text' in given || 'blob' in given, 'Invalid input: expected text or blob')
  const link = { uri: text, name: text, ...optional({ description: text, mimeType: text, size: z.number() }) }
  const contentBlock = z.discriminatedUnion('type', [
    block('text', { text }),
    block('image', media),
    block('resource', { resource }),
    ...(revision >= '2025-03-26' ? [block('audio', media)] : []),
    ...(revision >= '2025-06-18' ? [block('resource_link', { ...link, ...title, ...icons })] : []),
  ])

  const members = optional({ properties: z.record(text, anyObject), required: text.array() })
  const objectSchema = z.object({ type: z.literal('object'), ...members })
  const flag = z.boolean()
  const hints = { readOnlyHint: flag, destructiveHint: flag, idempotentHint: flag, openWorldHint: flag }
  const execution = z.object(optional({ taskSupport: z.enum(['forbidden', 'optional', 'required']) }))
  const tool = z.object({
    name: text,
    ...optional({ description: text }),
    inputSchema: isStateless ? z.object({ type: z.literal('object') }) : objectSchema,
    ...since('2025-03-26', optional({ annotations: z.object(optional({ title: text, ...hints })) })),
    ...since('2025-06-18', optional({ outputSchema: isStateless ? anyObject : objectSchema })),
    ...(revision === lastStatefulRevision && optional({ execution })),
    ...title,
    ...icons,
    ...meta,
  })

  const changing = z.object(optional({ listChanged: flag }))
  const capabilities = z.object(
    optional({ tools: changing, prompts: changing, resources: changing, logging: anyObject }),
  )
  const server = { capabilities, ...optional({ instructions: text }) }
  const task = {
    taskId: text,
    status: z.enum(['working', 'input_required', 'completed', 'failed', 'cancelled']),
    createdAt: text,
    lastUpdatedAt: text,
  }
  const inputRequests = z.record(
    text,
    z.object({ method: z.enum(['elicitation/create', 'sampling/createMessage', 'roots/list']) }),
  )
  const field = z.object({ type: z.enum(['string', 'number', 'integer', 'boolean', 'array']) })
  const levels = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency']

  return {
    results: {
      initialize: z.object({
        protocolVersion: z.enum(statefulRevisions),
        serverInfo: z.object({ name: text, version: text, ...title, ...icons }),
        ...server,
      }),
      'server/discover': result({ supportedVersions: text.array(), ...server, ...cacheable }),
      'tools/list': result({ tools: tool.array(), ...optional({ nextCursor: text }), ...cacheable }),
      'tools/call': result({
        content: contentBlock.array(),
        ...optional({ isError: flag }),
        ...(!isStateless && since('2025-06-18', optional({ structuredContent: anyObject }))),
        ...since(statelessRevision, { resultType: z.literal('complete') }),
      }),
      'tools/call input_required': result(optional({ inputRequests, requestState: text })).refine(
        (given) => 'inputRequests' in Object(given) || 'requestState' in Object(given),
        'Invalid input: expected inputRequests or requestState',
      ),
      'tools/call task': result(
        isStateless ? task : { task: z.object({ ...task, ttl: z.number().nullable() }) },
      ),
      'tasks/get': result({ ...task, ...optional({ inputRequests }) }),
    },
    params: {
      'elicitation/create': z.discriminatedUnion('mode', [
        z.object({
          mode: z.literal('form').optional(),
          message: text,
          requestedSchema: z.object({
            type: z.literal('object'),
            properties: z.record(text, field),
            ...optional({ required: text.array() }),
          }),
        }),
        z.object({
          mode: z.literal('url'),
          message: text,
          url: text,
          ...(!isStateless && { elicitationId: text }),
        }),
      ]),
      'sampling/createMessage': z.object({
        messages: z.object({ role, content: z.union([anyObject, anyObject.array()]) }).array(),
        maxTokens: z.int(),
        ...optional({ systemPrompt: text, temperature: z.number(), stopSequences: text.array() }),
      }),
      'notifications/message': z.object({ level: z.enum(levels), ...optional({ logger: text }) }),
      'notifications/progress': z.object({
        progressToken: requestId,
        progress: z.number(),
        ...optional({ total: z.number(), message: text }),
      }),
      'notifications/cancelled': z.object(optional({ requestId, reason: text })),
      'notifications/resources/updated': z.object({ uri: text }),
    },
  }
}

const built = new Map<string, MessageSchemas>()

export function messageSchemas(revision: string): MessageSchemas {
  if (!built.has(revision)) built.set(revision, build(revision))
  return built.get(revision)!
}
