import type { OutboundRequest } from '../../../harness/core/instruments.ts'
import { placeOf } from '../../../harness/core/json.ts'
import type { ApiSource, Use } from '../../../harness/core/settings/drift.ts'
import { plural } from '../../../harness/evidence/text.ts'
import type { Context } from '../codes.ts'
import { matchesAny, withoutParameterNames } from '../glob.ts'
import type { Watched } from '../sources/catalogue.ts'
import type { Api } from '../sources/read.ts'
import type { Surface } from '../sources/surface.ts'
import { type ApiChange, changesBetween, verdicts } from './changes.ts'
import { describeViolation } from './conformance.ts'
import { checkPayloads } from './payloads.ts'
import { requestsTo, type SeenRequest } from './requests.ts'
import { skillsHit } from './usage.ts'

const maxRows = 200
const codeOf = {
  breaking: 'api-breaking-change',
  doubtful: 'api-doubtful-change',
  deprecated: 'api-deprecation',
} as const

type Assessed = ApiChange & { skills: string[] | undefined }

/** Shows every change to an API, and reports those that touch what the library uses. */
export async function checkApi(
  context: Context,
  watched: Watched<ApiSource>,
  before: Surface,
  after: Api,
  outbound: OutboundRequest[],
): Promise<void> {
  const { source } = watched
  const requests = requestsTo(after.servers, before, after, outbound)
  const uses = usesOf(context, watched, [...Object.keys(before.items), ...Object.keys(after.items)])
  if (uses.length + requests.length === 0)
    context.notChecked({
      reason: `What the library uses of ${source.name}: no request to it was seen. Allow and mock the skills that call it, set "baseUrl", or list "uses".`,
    })
  const changes = changesBetween(before, after).map((change) => ({
    ...change,
    skills: skillsHit(change, uses, requests),
  }))
  context.count(Object.keys(before.items).length)
  for (const change of changes) reportChange(context, source, change)
  for (const request of requests) reportRequest(context, source, request, changes)
  if (changes.length > 0) showChanges(context, source, changes, [before, after])
  await checkPayloads(context, watched, after)
}

/** To name a type is to use it. Operations and methods are too many for that, and their use can be seen. */
function usesOf(context: Context, { source, origin }: Watched<ApiSource>, items: string[]): Use[] {
  const isCalled = 'openapi' in source || ('npm' in source && source.methods !== undefined)
  for (const { item } of origin === 'user' ? (source.uses ?? []) : [])
    if (!items.some((name) => matchesAny([item], name)))
      context.inconclusive(`"uses" of ${source.name} lists "${item}", which matches nothing in that API`)
  return source.uses ?? (isCalled ? [] : [{ item: '*' }])
}

function reportChange(context: Context, { name }: ApiSource, change: Assessed): void {
  const { item, side, path, verdict, text, witness, skills } = change
  if (verdict === 'safe' || !skills) return
  context.report({
    code: codeOf[verdict],
    skill: skills.length === 1 ? skills[0] : undefined,
    place: [name, withoutParameterNames(item), side, placeOf(path)].filter(Boolean).join(' '),
    message: `${name}, ${item}: ${text} ${skills.length > 0 ? `It hits ${skills.join(', ')}.` : 'The library uses it.'}`,
    input: witness,
  })
}

function reportRequest(context: Context, source: ApiSource, request: SeenRequest, changes: Assessed[]): void {
  const { item, skill } = request
  if (request.status === 'unchecked')
    return context.notChecked({
      skill,
      reason: `its requests to ${item}, since in ${source.name} ${request.reason}`,
    })
  const told = changes
    .filter((change) => change.verdict === 'breaking' && change.skills && change.side !== 'receives')
    .filter((change) => withoutParameterNames(change.item) === withoutParameterNames(item))
    .map(({ path }) => placeOf(path))
  if (request.status === 'not-in-spec') {
    const isWatched = !('openapi' in source) || matchesAny(source.only ?? ['*'], item)
    // Ids in the path differ from call to call.
    const place = `${source.name} ${item.replace(/[^/]*\d[^/]*/g, '{}')}`
    if (isWatched && told.length === 0)
      context.report({
        code: 'request-not-in-spec',
        skill,
        place,
        message: `${source.name} has no ${item}, which the library calls.`,
      })
    return
  }
  const { value, violations } = request
  context.count(1, skill)
  const input = Object.fromEntries(Object.entries(value).filter(([name]) => !name.startsWith('headers.')))
  for (const violation of violations.filter(({ path }) => !told.includes(placeOf(path))))
    context.report({
      code: 'request-off-spec',
      skill,
      place: `${source.name} ${withoutParameterNames(item)} ${placeOf(violation.path)}`,
      message: `${source.name}, ${item}: in the library's request, ${describeViolation(violation, value)}.`,
      observed: JSON.stringify(input),
    })
}

function showChanges(
  context: Context,
  { name }: ApiSource,
  changes: Assessed[],
  [before, after]: [Surface, Surface],
): void {
  const rank = ({ verdict, skills }: Assessed): number =>
    verdicts.indexOf(verdict) + (skills ? 0 : verdicts.length)
  const versions = before.version === after.version ? '' : ` from ${before.version} to ${after.version}`
  const shown = changes.length > maxRows ? `, the first ${maxRows} shown` : ''
  context.show({
    kind: 'table',
    title: `${name}${versions}: ${plural(changes.length, 'change')}${shown}`,
    columns: ['verdict', 'used', 'item', 'change'],
    rows: changes
      .toSorted((one, other) => rank(one) - rank(other))
      .slice(0, maxRows)
      .map(({ verdict, skills, item, side, text }) => [
        verdict,
        skills ? 'yes' : 'no',
        side === 'receives' ? `${item} (received)` : item,
        text,
      ]),
  })
}
