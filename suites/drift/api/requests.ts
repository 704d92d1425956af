import type { OutboundRequest } from '../../../harness/core/instruments.ts'
import { type JsonObject, parseJson, type Path, valueAt, withValueAt } from '../../../harness/core/json.ts'
import { escapeRegExp } from '../../../harness/evidence/text.ts'
import { objectOf } from '../../../harness/schema/reading/keywords.ts'
import type { Context } from '../codes.ts'
import type { RuleViolation } from '../compare/violations.ts'
import { whyStopped } from '../compare/index.ts'
import { schemaOf, type Surface } from '../sources/surface.ts'
import { Conformance } from './conformance.ts'

/** A request to a watched API. */
export type SeenRequest = {
  /** The operation or method that it calls; for one that neither version has, its method and path. */
  item: string
  skill?: string
} & RequestCheck

type RequestCheck =
  /** `value` is in the form of the item's `sends`. */
  | { status: 'checked'; value: JsonObject; violations: RuleViolation[] }
  | { status: 'not-in-spec' }
  | { status: 'unchecked'; reason: string }

/** The requests that the library makes for the user's cases and for ordinary calls to each skill. */
export async function recordRequests(context: Context): Promise<OutboundRequest[]> {
  const { instruments, knowledge, library } = context
  if (!instruments.attached()) {
    context.notChecked({
      reason: 'Outbound requests, which are seen only in Node and Python processes that skillgate starts.',
    })
    return []
  }
  const { requests } = await instruments.upstreams.record(async () => {
    await knowledge.playedCases()
    for (const skill of library.callable) await knowledge.successes(skill)
  })
  return requests
}

/** The requests that go to one of `servers`, each matched to its item and checked against the present spec. */
export function requestsTo(
  servers: string[],
  before: Surface,
  after: Surface,
  requests: OutboundRequest[],
): SeenRequest[] {
  const routes = routesOf([...Object.keys(after.items), ...Object.keys(before.items)])
  const conformances = new Map<string, Conformance>()

  function examineAs(item: string, request: OutboundRequest): RequestCheck {
    const present = after.items[item]
    if (present?.sends === undefined) return { status: 'not-in-spec' }
    const declared = [present.sends, before.items[item]?.sends].flatMap((schema) =>
      Object.keys(objectOf(valueAt(schema, ['properties']))),
    )
    try {
      if (!conformances.has(item)) conformances.set(item, new Conformance(schemaOf(after, present, 'sends')))
      return examine(request, item, declared, conformances.get(item)!)
    } catch (error) {
      return { status: 'unchecked', reason: whyStopped(error) }
    }
  }

  return requests.flatMap((request): SeenRequest[] => {
    const path = pathUnder(servers, request.url)
    if (path === undefined) return []
    const called = `${request.method} ${path}`
    const item = routes.find(({ pattern }) => pattern.test(called))?.item ?? called
    return [{ item, skill: request.skill, ...examineAs(item, request) }]
  })
}

/** `GET /pets/mine` comes before `GET /pets/{id}`. An RPC method is its path, under any HTTP method. */
function routesOf(items: string[]): { item: string; pattern: RegExp }[] {
  return items
    .toSorted((one, other) => one.split('{').length - other.split('{').length)
    .map((item) => {
      const source = item
        .replace(/(?<=[^ ])\/$/, '')
        .split(/\{[^}]*\}/)
        .map(escapeRegExp)
        .join('[^/]+')
      return { item, pattern: new RegExp(item.includes(' ') ? `^${source}/?$` : `^\\w+ /${source}$`) }
    })
}

function pathUnder(servers: string[], url: string): string | undefined {
  const { origin, pathname } = new URL(url)
  // discord.js writes @original as %40original.
  const address = origin + pathname.replaceAll('%40', '@')
  const [base] = servers
    .filter((server) => URL.canParse(server))
    .map((server) => new URL(server).href.replace(/\/+$/, ''))
    .filter((start) => `${address}/`.startsWith(`${start}/`))
    .sort((one, other) => other.length - one.length)
  return base && (address.slice(base.length) || '/')
}

function examine(
  { url, headers, body }: OutboundRequest,
  item: string,
  declared: string[],
  conformance: Conformance,
): RequestCheck {
  const isForm = headers['content-type']?.includes('x-www-form-urlencoded') ?? false
  const json = isForm ? undefined : parseJson(body)
  const fields = (parameters: URLSearchParams, pathOf: (name: string) => Path): [Path, string[]][] =>
    [...new Set(parameters.keys())].map((name) => [pathOf(name), parameters.getAll(name)])
  const texts = [
    ...fields(new URL(url).searchParams, (name) => (item.includes(' ') ? [`query.${name}`] : ['body', name])),
    ...fields(new URLSearchParams(headers), (name) => [`headers.${name}`]).filter(([[name]]) =>
      declared.includes(String(name)),
    ),
    ...fields(new URLSearchParams(isForm ? body : ''), (name) => ['body', name]),
  ]
  const start = json === undefined && !isForm ? {} : { body: json ?? {} }
  const value = withTypes(start, texts, conformance)
  // A file upload, and a form with names such as `a[b]`, cannot be read as data.
  const isOpaque =
    (body !== '' && json === undefined && !isForm) ||
    texts.some(([path]) => path[0] === 'body' && String(path[1]).includes('['))
  return {
    status: 'checked',
    value,
    violations: conformance.violations(value).filter(({ path }) => !(isOpaque && path[0] === 'body')),
  }
}

/** A query, a header or a form carries only text. Each field is read in the way that suits the spec best. */
function withTypes(start: JsonObject, texts: [Path, string[]][], conformance: Conformance): JsonObject {
  let value = texts.reduce<unknown>((partial, [path, [text]]) => withValueAt(partial, path, text), start)
  for (const [path, all] of texts) {
    const items = all.flatMap((text) => text.split(','))
    const readings = [all[0], typed(all[0]!), all, items, items.map(typed)].map((reading) =>
      withValueAt(value, path, reading),
    )
    const misfits = readings.map((reading) => conformance.misfit(reading))
    value = readings[misfits.indexOf(Math.min(...misfits))]
  }
  return value as JsonObject
}

/** Python writes True and False. */
function typed(text: string): unknown {
  return parseJson(/^(True|False)$/.test(text) ? text.toLowerCase() : text) ?? text
}
