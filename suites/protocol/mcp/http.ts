import { AppClient, describeResult } from '../../../harness/platforms/http.ts'
import { inHttpSession } from '../../../harness/platforms/mcp/wire.ts'
import { isLocalUrl } from '../../../harness/system/hosts.ts'
import { likelyCalls, writes } from '../calls.ts'
import type { Context } from '../codes.ts'
import type { McpServer } from './server.ts'

const foreignOrigin = 'https://foreign.invalid'
const malformedBody = '{"jsonrpc":"2.0","id":'
const credential = /^(?:authorization|(?:x-)?(?:api-?key|auth-token|access-token))$/i

type HeaderValues = Record<string, string>

function opens(
  { launcher, settings }: Context,
  url: string,
  headers: HeaderValues,
): Promise<true | undefined> {
  return inHttpSession(launcher, { url, headers }, settings, () => true as const)
}

async function checkOrigin(
  context: Context,
  { endpoint, platform }: McpServer<'http'>,
  headers: HeaderValues,
): Promise<void> {
  context.count(1)
  if (!(await opens(context, endpoint.url, { ...headers, origin: foreignOrigin }))) return
  context.report({
    code: 'mcp-origin-unchecked',
    place: platform,
    message: `A request with "Origin: ${foreignOrigin}" is served.`,
  })
}

async function checkToken(
  context: Context,
  { endpoint: { url }, platform }: McpServer<'http'>,
  headers: HeaderValues,
): Promise<void> {
  const { launcher, library, settings } = context
  const names = Object.keys(headers).filter((name) => credential.test(name))
  if (names.length === 0) return
  const anonymous = Object.fromEntries(Object.entries(headers).filter(([name]) => !names.includes(name)))
  const reads = likelyCalls(context).filter((call) => !library.permits(call) && !writes(context, call))
  const served = await inHttpSession(launcher, { url, headers: anonymous }, settings, async (session) => {
    for (const call of reads.slice(0, 3))
      if ((await session.send({ kind: 'call', ...call })).kind === 'ok') return { call }
    return {}
  })
  context.count(1)
  if (!served) return
  const without = `Without the ${names.join(' and ')} header`
  // Some servers list their tools for anyone and ask for a token at the call.
  const shown = served.call
    ? { message: `${without}, ${served.call.skill} runs and answers.`, input: served.call.args }
    : {
        message: `${without}, the server lists its tools. No call was seen to succeed.`,
        severity: 'warning' as const,
      }
  context.report({ code: 'mcp-token-unchecked', place: platform, ...shown })
}

async function checkMalformedBody(
  context: Context,
  { endpoint: { url }, platform }: McpServer<'http'>,
  headers: HeaderValues,
): Promise<void> {
  if (!isLocalUrl(url) && !context.settings.allowRemote)
    return context.notChecked({ reason: 'mcp: a malformed message, which needs --allow-remote' })

  const client = new AppClient({ name: 'mcp', url })
  const sent = {
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    ...headers,
  }
  const result = await client.send({ headers: sent, body: malformedBody }, context.settings.timeout)
  await client.close()
  context.count(1)
  if (await opens(context, url, headers)) return
  const message = 'After a body that is no JSON, the server opens no session.'
  context.report({
    code: 'mcp-malformed-message-fatal',
    place: platform,
    message,
    input: malformedBody,
    observed: describeResult(result),
  })
}

export async function checkHttp(context: Context, server: McpServer<'http'>): Promise<void> {
  const headers = await server.endpoint.headers()
  // Without this control, a server that takes one session only would seem to refuse everything rightly.
  if (!(await opens(context, server.endpoint.url, headers)))
    return context.notChecked({ reason: 'mcp: the rules of HTTP, as the server opens no second session' })
  for (const check of [checkOrigin, checkToken, checkMalformedBody]) await check(context, server, headers)
}
