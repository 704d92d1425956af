import { GateError } from '../../../core/errors.ts'
import { isObject, type JsonObject } from '../../../core/json.ts'
import { distinct } from '../../../evidence/groups.ts'
import { escapeRegExp } from '../../../evidence/text.ts'
import { baseUrls, type Follow, methods } from '../../../schema/openapi.ts'
import { listOf, objectOf } from '../../../schema/reading/keywords.ts'

export interface Operation {
  method: string
  /** `/pets/{id}` */
  template: string
  bases: URL[]
  /** Matches a path below a base, with a group for each of `pathNames`. */
  pattern: RegExp
  pathNames: string[]
  /** Its own, and those of its path that it does not replace. */
  parameters: JsonObject[]
  definition: JsonObject
}

/** A literal segment comes before a template, as /pets/mine does before /pets/{id}. */
export function operationsOf(document: JsonObject, follow: Follow, file: string, url?: string): Operation[] {
  const paths = Object.entries(objectOf(document.paths)).toSorted(
    ([a], [b]) => a.split('{').length - b.split('{').length || b.length - a.length,
  )
  return paths.flatMap(([template, value]) => {
    const item = follow(value)
    return methods.flatMap((method) => {
      const definition = item[method]
      if (!isObject(definition)) return []
      const bases = url ? [url] : baseUrls(definition.servers ?? item.servers ?? document.servers, document)
      if (bases.length === 0 || !bases.every((base) => URL.canParse(base)))
        throw new GateError(
          `${file} names no absolute server URL. Give one: { openapi: "…", url: "https://…" }.`,
        )
      const listed = [...listOf(item.parameters), ...listOf(definition.parameters)].map(follow)
      const literals = template.replace(/\/$/, '').split(/\{[^}]*\}/)
      return {
        method: method.toUpperCase(),
        template,
        bases: bases.map((base) => new URL(base)),
        pattern: new RegExp(`^${literals.map(escapeRegExp).join('([^/]+)')}/?$`),
        pathNames: [...template.matchAll(/\{([^}]*)\}/g)].map(([, name]) => name!),
        parameters: distinct(listed, (one) => [one.in, one.name]),
        definition,
      }
    })
  })
}

/** The entry of a `content` map that a JSON client would use. */
export function mediaIn(content: unknown, follow: Follow): { type: string; media: JsonObject } | undefined {
  const types = Object.keys(follow(content))
  const type = types.find((name) => name.includes('json')) ?? types[0]
  return type === undefined ? undefined : { type, media: follow(follow(content)[type]) }
}
