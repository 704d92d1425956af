import { unescape } from 'node:querystring'
import { playSteps } from '../../../harness/cases/index.ts'
import type { Call, Outcome } from '../../../harness/core/call.ts'
import { GateError } from '../../../harness/core/errors.ts'
import type { OutboundRequest } from '../../../harness/core/instruments.ts'
import { isObject } from '../../../harness/core/json.ts'
import type { Case } from '../../../harness/core/settings/cases.ts'
import type { ExpectedRequest } from '../../../harness/core/settings/upstream.ts'
import { clip, escapeRegExp, preview } from '../../../harness/evidence/text.ts'
import { bodyOf, fieldsOf, isTokenEndpoint, requestLine, splitUrl } from '../../../harness/http/requests.ts'
import type { Context } from '../capture.ts'

/** Objects may have more properties, and `null` is met by a missing one. With `asText`, 7 is met by "7". */
function holds(actual: unknown, expected: unknown, asText: boolean): boolean {
  if (Array.isArray(expected)) {
    const items: unknown = asText ? [actual].flat() : actual
    return (
      Array.isArray(items) &&
      items.length === expected.length &&
      expected.every((item, at) => holds(items[at], item, asText))
    )
  }
  if (isObject(expected))
    return (
      isObject(actual) && Object.entries(expected).every(([key, item]) => holds(actual[key], item, asText))
    )
  if (expected === null) return actual == null
  return actual === (asText ? String(expected) : expected)
}

function fits(
  request: OutboundRequest,
  { method, url = '*', query, headers = {}, body }: ExpectedRequest,
): boolean {
  const sent = splitUrl(request.url)
  const [address = '', inUrl = ''] = url.split(/\?(.*)/s)
  const pattern = new RegExp(`^${unescape(address).split('*').map(escapeRegExp).join('.*')}$`)
  const named = Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
  )
  return (
    (method ?? request.method) === request.method &&
    [sent.path, sent.origin + sent.path].some((text) => pattern.test(unescape(text))) &&
    holds(
      fieldsOf(new URLSearchParams(sent.query)),
      { ...fieldsOf(new URLSearchParams(inUrl)), ...query },
      true,
    ) &&
    holds(request.headers, named, true) &&
    (body === undefined ||
      holds(
        bodyOf(request),
        body,
        /form/.test(request.headers['content-type'] ?? '') && !request.body.startsWith('{'),
      ))
  )
}

function shortfall(expected: ExpectedRequest[], requests: OutboundRequest[]): string | undefined {
  if (expected.length === 0)
    return requests.some((one) => !isTokenEndpoint(one)) ? 'it was expected to make no request' : undefined
  let next = 0
  for (const one of expected) {
    next = requests.findIndex((request, at) => at >= next && fits(request, one)) + 1
    if (next === 0)
      return `no request${one === expected[0] ? '' : ' after the earlier ones'} is like ${preview(one, 300)}`
  }
  return undefined
}

async function checkCase(context: Context, written: Case, index: number): Promise<void> {
  let requests: OutboundRequest[] = []
  const send = async (call: Call): Promise<Outcome> => {
    const seen = await context.instruments.upstreams.record(() => context.library.call(call), {
      standIns: true,
    })
    requests = seen.requests
    return seen.result.kind === 'withheld' && requests.length > 0
      ? (seen.result.unproven ?? seen.result)
      : seen.result
  }
  // What the answers must hold is checked where no stand-in gives them.
  const steps = written.steps.map((step) => ({ ...step, expect: undefined }))
  const name = written.name ? `the case "${written.name}"` : `case ${index + 1}`
  const before: Call[] = []
  for await (const { call, outcome } of playSteps({ steps }, send)) {
    if (outcome.kind === 'withheld') break
    const expected = written.steps[before.length]!.expect?.requests
    const unmet = expected && shortfall(expected, requests)
    if (expected) context.count(1, call.skill)
    if (unmet)
      return context.report({
        code: 'unexpected-request',
        skill: call.skill,
        place: written.name ?? JSON.stringify(written.steps[before.length]!.args),
        message: `In ${name}, ${unmet}.`,
        input: call.args,
        observed:
          requests.map((one) => clip(requestLine(one), 600)).join('\n') || `No request. ${outcome.text}`,
        reproduction: { before },
      })
    before.push(call)
  }
  if (written.steps.slice(before.length).some(({ expect }) => expect?.requests))
    throw new GateError(
      `The requests of ${name} were not checked, as it could not be played beyond step ${before.length}.`,
    )
}

/** Plays the cases that expect requests, and says whether there are any. */
export async function checkCases(context: Context): Promise<boolean> {
  const cases = [...context.cases.entries()].filter(([, { steps }]) =>
    steps.some(({ expect }) => expect?.requests),
  )
  for (const [index, written] of cases) await checkCase(context, written, index)
  // Exploring plays them again, and must find the same state.
  if (cases.length > 0) await context.reset()
  return cases.length > 0
}
