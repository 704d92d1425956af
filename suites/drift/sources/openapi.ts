import { GateError } from '../../../harness/core/errors.ts'
import { isObject, type JsonObject, valueAt } from '../../../harness/core/json.ts'
import { distinct } from '../../../harness/evidence/groups.ts'
import { baseUrls, type Follow, follower, methods } from '../../../harness/schema/openapi.ts'
import { listOf, objectOf, textOf } from '../../../harness/schema/reading/keywords.ts'
import { isUrl } from '../../../harness/system/target.ts'
import { matchesAny } from '../glob.ts'
import { Bundle } from './bundle.ts'
import { type Item, type Member, objectWith, type Surface } from './surface.ts'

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
  for (const { path, method, operation, parameters } of operationsIn(document.paths, follow)) {
    const name = `${method.toUpperCase()} ${path}`
    if (!matchesAny(only, name)) continue
    const answer = answerOf(operation, follow)
    items[name] = {
      sends: bundle.add(requestOf(parameters, follow(operation.requestBody), follow)),
      receives: answer && bundle.add(answer),
      // Discord marks an operation only by renaming it.
      deprecated:
        operation.deprecated === true || /^deprecated[_-]/i.test(textOf(operation.operationId)) || undefined,
    }
  }
  for (const { path: name, operation } of operationsIn(document.webhooks, follow))
    if (matchesAny(only, name))
      items[name] = { receives: bundle.add(schemaIn(follow(operation.requestBody).content)) }
  const version = textOf(valueAt(document, ['info', 'version'])) || undefined
  return { version, items, definitions: bundle.definitions(), servers: serversOf(document, location) }
}

/** A relative server, like none at all, stands for the place that serves the document. */
function serversOf(document: JsonObject, location: string): string[] {
  const absolute = baseUrls(document.servers, document)
  if (absolute.length > 0 || !isUrl(location)) return absolute
  const path = textOf(valueAt(document, ['servers', 0, 'url']) ?? document.basePath) || '/'
  return URL.canParse(path, location) ? [new URL(path, location).href] : []
}

interface Operation {
  path: string
  method: string
  operation: JsonObject
  /** Its own, and those of its path that it does not replace. */
  parameters: JsonObject[]
}

function* operationsIn(paths: unknown, follow: Follow): Generator<Operation> {
  for (const [path, value] of Object.entries(objectOf(paths))) {
    const shared = follow(value)
    for (const method of methods) {
      const operation = shared[method]
      if (!isObject(operation)) continue
      const listed = [...listOf(shared.parameters), ...listOf(operation.parameters)].map(follow)
      yield { path, method, operation, parameters: distinct(listed, (one) => [one.in, one.name]) }
    }
  }
}

function schemaIn(content: unknown): unknown {
  const types = Object.keys(objectOf(content))
  const type = types.find((name) => name.includes('json')) ?? types.find((name) => name.includes('form'))
  return type && valueAt(content, [type, 'schema'])
}

/** Swagger 2 lists the body and form fields as parameters, and writes a parameter's schema on the parameter. */
function requestOf(parameters: JsonObject[], requestBody: JsonObject, follow: Follow): JsonObject {
  const partsIn = (place: string, nameOf: (name: string) => string): Member[] =>
    parameters
      .filter((parameter) => parameter.in === place)
      .map(({ name, schema, required, deprecated, ...inline }): Member => {
        const own = objectOf(schema ?? (inline.type === 'file' ? {} : inline))
        // An object in a query is sent as its members, so its own name never appears.
        const isSpread = place === 'query' && follow(own).type === 'object'
        return [
          nameOf(textOf(name)),
          deprecated === true ? { ...own, deprecated } : own,
          required === true && !isSpread,
        ]
      })
  const members = [
    ...partsIn('query', (name) => `query.${name}`),
    ...partsIn('header', (name) => `headers.${name.toLowerCase()}`),
    ...partsIn('body', () => 'body'),
  ]
  const form = partsIn('formData', (name) => name)
  const body = schemaIn(requestBody.content)
  if (form.length > 0) members.push(['body', objectWith(form), form.some(([, , required]) => required)])
  else if (body !== undefined) members.push(['body', body, requestBody.required === true])
  return objectWith(members)
}

function answerOf(operation: JsonObject, follow: Follow): unknown {
  const schemas = Object.entries(follow(operation.responses))
    .filter(([status]) => status.startsWith('2'))
    .map(([, response]) => schemaIn(follow(response).content) ?? follow(response).schema)
    .filter(isObject)
  return schemas.length > 1 ? { anyOf: schemas } : schemas[0]
}
