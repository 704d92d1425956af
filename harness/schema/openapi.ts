import { GateError } from '../core/errors.ts'
import { isObject, type JsonObject, valueAt } from '../core/json.ts'

export const methods = ['get', 'head', 'post', 'put', 'patch', 'delete', 'options'] as const

/** Follows `$ref`s within the document, and gives an empty object for what is no object. */
export type Follow = (value: unknown) => JsonObject

export function follower(document: JsonObject, file: string): Follow {
  return (value) => {
    let current = value
    for (const seen = new Set<string>(); isObject(current) && typeof current.$ref === 'string';) {
      const reference = current.$ref
      const steps = reference
        .split('/')
        .map((step) => decodeURIComponent(step).replaceAll('~1', '/').replaceAll('~0', '~'))
      current = steps[0] === '#' && !seen.has(reference) ? valueAt(document, steps.slice(1)) : undefined
      if (current === undefined)
        throw new GateError(`${file} refers to ${reference}, which it does not define.`)
      seen.add(reference)
    }
    return isObject(current) ? current : {}
  }
}

export function baseUrls(servers: unknown, { host, basePath = '' }: JsonObject): string[] {
  if (typeof host === 'string') return [`https://${host}${basePath}`]
  return (Array.isArray(servers) ? servers : [])
    .map((server) =>
      String(valueAt(server, ['url'])).replace(/\{([^}]*)\}/g, (_, name: string) =>
        String(valueAt(server, ['variables', name, 'default'])),
      ),
    )
    .filter((base) => /^https?:\/\//i.test(base))
}
