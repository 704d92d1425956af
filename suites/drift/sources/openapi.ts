import { GateError } from '../../../harness/core/errors.ts'
import { isObject, type JsonObject, valueAt } from '../../../harness/core/json.ts'
import { baseUrls, type Follow, follower, methods } from '../../../harness/schema/openapi.ts'
import { listOf, objectOf, textOf } from '../../../harness/schema/reading/keywords.ts'
import { matchesAny } from '../glob.ts'
import { Bundle, type Item, type Member, objectWith, type Surface } from './surface.ts'

/** An item for each operation, as `POST /orders`, and for each webhook, by its name. */
export function openApiSurface(
  document: unknown,
  location: string,
  only = ['*'],
): Surface & { servers: string[] } {
  if (!isObject(document) || !isObject(document.paths ?? document.webhooks))
    throw new GateError(`${location} is not an OpenAPI document: it has no "paths".`)
  const follow = follower(document, location)
  const bundle = Bundle.of(document)
  const items: Record<string, Item> = {}
  for (const [path, shared, method, operation] of operationsIn(document.paths, follow)) {
    const name = `${method.toUpperCase()} ${path}`
    if (!matchesAny(only, name)) continue
    const parameters = [...listOf(shared.parameters), ...listOf(operation.parameters)].map(follow)
    const answer = answerOf(operation, follow)
    items[name] = {
      sends: bundle.add(requestOf(parameters, follow(operation.requestBody))),
      receives: answer && bundle.add(answer),
      // Discord marks an operation only by renaming it.
      deprecated:
        operation.deprecated === true || /^deprecated[_-]/i.test(textOf(operation.operationId)) || undefined,
    }
  }
  for (const [name, , , operation] of operationsIn(document.webhooks, follow))
    if (matchesAny(only, name))
      items[name] = { receives: bundle.add(schemaIn(follow(operation.requestBody).content)) }
  const version = textOf(valueAt(document, ['info', 'version'])) || undefined
  return { version, items, definitions: bundle.definitions, servers: baseUrls(document.servers, document) }
}

function operationsIn(
  paths: unknown,
  follow: Follow,
): [path: string, shared: JsonObject, method: string, JsonObject][] {
  return Object.entries(objectOf(paths)).flatMap(([path, value]) => {
    const shared = follow(value)
    return methods
      .filter((method) => isObject(shared[method]))
      .map(
        (method) =>
          [path, shared, method, objectOf(shared[method])] as [string, JsonObject, string, JsonObject],
      )
  })
}

function schemaIn(content: unknown): unknown {
  const types = Object.keys(objectOf(content))
  const type = types.find((name) => name.includes('json')) ?? types.find((name) => name.includes('form'))
  return type && valueAt(content, [type, 'schema'])
}

/** Swagger 2 lists the body and form fields as parameters, and writes a parameter's schema on the parameter. */
function requestOf(parameters: JsonObject[], requestBody: JsonObject): JsonObject {
  const partsIn = (place: string, nameOf: (name: string) => string): Member[] =>
    parameters
      .filter((parameter) => parameter.in === place)
      .map(({ name, schema, required, deprecated, ...inline }): Member => {
        const own = schema ?? (inline.type === 'file' ? {} : inline)
        return [
          nameOf(textOf(name)),
          { ...objectOf(own), ...(deprecated === true && { deprecated }) },
          required === true,
        ]
      })
  const form = partsIn('formData', String)
  const body = form.length > 0 ? objectWith(form) : schemaIn(requestBody.content)
  return objectWith([
    ...partsIn('query', (name) => `query.${name}`),
    ...partsIn('header', (name) => `headers.${name.toLowerCase()}`),
    ...partsIn('body', () => 'body'),
    ...(body === undefined
      ? []
      : [['body', body, requestBody.required === true || form.some(([, , required]) => required)] as Member]),
  ])
}

function answerOf(operation: JsonObject, follow: Follow): unknown {
  const schemas = Object.entries(follow(operation.responses))
    .filter(([status]) => status.startsWith('2'))
    .map(([, response]) => schemaIn(follow(response).content) ?? follow(response).schema)
    .filter(isObject)
  return schemas.length > 1 ? { anyOf: schemas } : schemas[0]
}
