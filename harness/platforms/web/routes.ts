import { isObject, parseJson } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { objectOf } from '../../schema/reading/keywords.ts'
import type { HttpRequest } from '../http.ts'
import { ambiguity, asText, parametersOf, type Parameter } from '../parameters.ts'

/** Many servers and proxies refuse a request line of more than 8 kB. */
const maxTargetLength = 8000
const placeholder = /\{([^}]+)\}/g

export const encodePart = (value: unknown): string => encodeURIComponent(asText(value).toWellFormed())

/** Why a value, once it is text in a URL, could be read back as something else. */
function ambiguityInUrl(value: unknown, parameter: Parameter | undefined): string | undefined {
  if (value === null || (Array.isArray(value) && value.length === 0)) return 'null or an empty list in a URL'
  if (!parameter) return undefined
  const { types } = parameter
  if (Array.isArray(value))
    return types.has('array') ? undefined : 'a list in a URL, in a field that takes none'
  if (types.has('array')) return 'a value in a URL that would be read as a list'
  const isPlainText = typeof value === 'string' && value.isWellFormed() && parseJson(value) === undefined
  return isPlainText ? undefined : ambiguity(value, parameter)
}

/** "GET /orders/{id}". The path takes the arguments that it names; the rest are the query or the body. */
export class Route {
  readonly #method: string
  readonly #template: string
  readonly #inPath: string[]
  readonly #hasBody: boolean

  constructor(route: string) {
    const [verb = '', template = ''] = route.split(/ +/)
    this.#method = verb.toUpperCase()
    this.#template = template
    this.#inPath = Array.from(template.matchAll(placeholder), ([, name]) => name!)
    this.#hasBody = this.#method !== 'GET' && this.#method !== 'DELETE'
  }

  cannotCarry(args: unknown, skill: Skill): string | undefined {
    if (this.#hasBody && this.#inPath.length === 0) return undefined
    if (!isObject(args)) return 'arguments that are no object'
    // Without its id, DELETE /orders/{id} would be a request to delete all orders.
    if (this.#inPath.some((name) => /^\.{0,2}$/.test(asText(args[name] ?? ''))))
      return 'a missing, empty or dot segment in a path'
    if (this.#target(args).length > maxTargetLength) return 'a URL of more than 8,000 characters'
    return (this.#hasBody ? this.#inPath : Object.keys(args))
      .map((name) => ambiguityInUrl(args[name], parametersOf(skill).get(name)))
      .find(Boolean)
  }

  request(origin: string, args: unknown): Pick<HttpRequest, 'url' | 'method' | 'body'> {
    const body = this.#inPath.length === 0 ? args : Object.fromEntries(this.#rest(args))
    return {
      url: origin + this.#target(args),
      method: this.#method,
      body: this.#hasBody ? JSON.stringify(body) : undefined,
    }
  }

  #rest(args: unknown): [string, unknown][] {
    return Object.entries(objectOf(args)).filter(([name]) => !this.#inPath.includes(name))
  }

  #target(args: unknown): string {
    const path = this.#template.replace(placeholder, (_, name: string) =>
      encodePart(objectOf(args)[name] ?? ''),
    )
    if (this.#hasBody) return path
    const query = this.#rest(args).flatMap(([name, value]) =>
      [value].flat().map((item) => `${encodePart(name)}=${encodePart(item)}`),
    )
    return query.length === 0 ? path : `${path}${path.includes('?') ? '&' : '?'}${query.join('&')}`
  }
}
