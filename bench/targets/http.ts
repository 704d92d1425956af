// The catalogue as a web service, with its declarations at /declarations.json and /openapi.json. With DEFECTS
// set, it has four more routes, each with one defect.
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { z } from 'zod'
import { CallLog } from './call-log.ts'
import { answer, catalogue, declarationOf, type Tool } from './catalogue.ts'

// oxlint-disable-next-line typescript/no-explicit-any -- planted handlers trust their arguments
type Route = Tool & { enforced?: z.ZodObject; run?(args: any): unknown }

const planted = (name: string, shape: z.ZodRawShape, rest: Partial<Route>): Route => ({
  name,
  description: `Planted: ${name}.`,
  input: z.object(shape),
  ...rest,
})
const defects = [
  planted('trust_optional', { tag: z.string().optional() }, { run: ({ tag }) => tag.length }),
  planted(
    'search_as_regex',
    { query: z.string().max(20) },
    { run: ({ query }) => new RegExp(query).test('') },
  ),
  planted(
    'reduce_empty',
    { values: z.array(z.int()) },
    { run: ({ values }) => values.reduce((a: number, b: number) => Math.max(a, b)) },
  ),
  planted(
    'off_by_one',
    { count: z.int().min(1).max(50) },
    { enforced: z.object({ count: z.int().min(1).max(51) }) },
  ),
]
const routes: Route[] = [...catalogue(), ...(process.env.DEFECTS ? defects : [])]
const byPath = new Map(routes.map((route) => [`/skills/${route.name}`, route]))

const operationOf = ({ input }: Route): object => ({
  requestBody: {
    required: true,
    content: { 'application/json': { schema: z.toJSONSchema(input, { io: 'input' }) } },
  },
  responses: { 200: { description: 'The result' }, 400: { description: 'A refusal' } },
})
const documents = new Map<string, unknown>([
  ['/declarations.json', routes.map(declarationOf)],
  [
    '/openapi.json',
    {
      openapi: '3.1.0',
      info: { title: 'catalogue', version: '1' },
      paths: Object.fromEntries([...byPath].map(([path, route]) => [path, { post: operationOf(route) }])),
    },
  ],
])

function respond(route: Route, body: string): [status: number, body: unknown] {
  let args: unknown
  try {
    args = JSON.parse(body)
    const parsed = (route.enforced ?? route.input).safeParse(args)
    return parsed.success
      ? [200, { result: (route.run ?? answer)(parsed.data) }]
      : [400, { error: z.prettifyError(parsed.error) }]
  } catch (error) {
    return args === undefined
      ? [400, { error: 'The body is not JSON.' }]
      : [500, { error: (error as Error).message }]
  }
}

const log = new CallLog()
createServer(async (request, response) => {
  const path = request.url ?? ''
  const route = byPath.get(path)
  if (route) log.note()
  const [status, body] = !route
    ? [documents.has(path) ? 200 : 404, documents.get(path) ?? { error: 'There is no such skill.' }]
    : request.method === 'POST'
      ? respond(route, await text(request))
      : [405, { error: 'Use POST.' }]
  response.writeHead(status, { 'content-type': 'application/json', allow: 'POST' }).end(JSON.stringify(body))
}).listen(Number(process.env.PORT), '127.0.0.1', () => console.log('listening'))
