import { generateSync, type JsonSchema } from 'json-schema-faker'
import { http, type RequestHandler } from 'msw'
import { GateError } from '../../core/errors.ts'
import { isObject, type JsonObject, valueAt } from '../../core/json.ts'
import { baseUrls, type Follow, follower, methods } from '../../schema/openapi.ts'
import { readData } from '../../system/files.ts'

/** A handler for each operation, which gives its first successful response: an example, or else fake data. */
export async function openApiHandlers(
  file: string,
  url: string | undefined,
  seed: number,
): Promise<RequestHandler[]> {
  const document = await readData(file)
  if (!isObject(document) || !isObject(document.paths))
    throw new GateError(`${file} is not an OpenAPI document: it has no "paths".`)
  const follow = follower(document, file)
  // A literal segment wins over a template, as /pets/mine does over /pets/{id}.
  const paths = Object.entries(document.paths).toSorted(
    ([a], [b]) => a.split('{').length - b.split('{').length,
  )
  return paths.flatMap(([path, value]) => {
    const item = follow(value)
    return methods.flatMap((method) => {
      const operation = item[method]
      if (!isObject(operation)) return []
      const bases = url ? [url] : baseUrls(operation.servers ?? item.servers ?? document.servers, document)
      if (bases.length === 0)
        throw new GateError(
          `${file} names no absolute server URL. Give one: { openapi: "…", url: "https://…" }.`,
        )
      const route = path.replace(/[:()+?]/g, '\\$&').replace(/\{[^}]*\}/g, (_, at: number) => `:p${at}`)
      return bases.map((base) =>
        http[method](base.replace(/\/+$/, '') + route, () => respond(operation, follow, seed)),
      )
    })
  })
}

function respond(operation: JsonObject, follow: Follow, seed: number): Response {
  const responses = follow(operation.responses)
  const code = Object.keys(responses).find((key) => key.startsWith('2')) ?? 'default'
  const status = Number(code) || 200
  const response = follow(responses[code])
  const content = follow(response.content ?? swaggerContent(response))
  const types = Object.keys(content)
  const type = types.find((name) => name.includes('json')) ?? types[0]
  if (type === undefined || status === 204) return new Response(null, { status })
  const body = bodyOf(follow(content[type]), follow, seed)
  const isText = typeof body === 'string' && !type.includes('json')
  const headers = { 'content-type': type.includes('*') ? 'application/json' : type }
  return new Response(isText ? body : JSON.stringify(body), { status, headers })
}

/** Swagger 2 keeps the schema and the examples on the response itself. */
function swaggerContent({ schema, examples }: JsonObject): JsonObject {
  const example = valueAt(examples, ['application/json'])
  return (schema ?? example) ? { 'application/json': { schema, example } } : {}
}

function bodyOf(media: JsonObject, follow: Follow, seed: number): unknown {
  const schema = follow(media.schema)
  return (
    media.example ??
    follow(Object.values(follow(media.examples))[0]).value ??
    schema.example ??
    generateSync(schema as JsonSchema, {
      seed,
      refResolver: ($ref) => follow({ $ref }) as JsonSchema,
      useExamplesValue: true,
      alwaysFakeOptionals: true,
      failOnInvalidTypes: false,
    })
  )
}
