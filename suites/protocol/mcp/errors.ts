import type { Call, Outcome } from '../../../harness/core/call.ts'
import type { Severity } from '../../../harness/core/finding.ts'
import { disguisedFailure } from '../../../harness/oracle/disguised-failures.ts'
import { unknownCall } from '../../../harness/platforms/values.ts'
import { invalidCalls, readsFirst } from '../calls.ts'
import type { Context } from '../codes.ts'
import type { McpServer } from './server.ts'

/** From this revision on, bad arguments are a result with `isError`. Before it, either kind was right. */
const toolErrorsSince = '2025-11-25'
const triedSkills = 3

type Mistake = [severity: Severity, what: string]

/** The `arguments` suite may have reported the same failure of the target already. */
function isKnown(
  { earlierFindings }: Context,
  server: McpServer,
  [severity]: Mistake,
  skill?: string,
): boolean {
  const reported = earlierFindings.some(
    (finding) => finding.suite === 'arguments' && finding.severity === 'error' && finding.skill === skill,
  )
  return reported && severity === 'error' && !server.platform
}

function mistakeOnBadArguments(outcome: Outcome, revision: string): Mistake | undefined {
  if (outcome.kind === 'crashed') return ['error', 'end the server']
  if (outcome.kind === 'timed-out') return ['error', 'get no answer']
  if (outcome.kind === 'threw')
    return ['warning', `get the JSON-RPC error ${outcome.rpcCode}, which a model may never see`]
  if (outcome.kind === 'refused' && outcome.rpcCode !== undefined && revision >= toolErrorsSince)
    return [
      'warning',
      `get the JSON-RPC error ${outcome.rpcCode}, where revision ${revision} asks for a result with isError`,
    ]
  return disguisedFailure(outcome) ? ['error', 'get an error message in a result without isError'] : undefined
}

function mistakeOnUnknownTool(outcome: Outcome): Mistake | undefined {
  if (outcome.kind === 'ok') return ['error', 'gets a result without isError']
  if (outcome.kind === 'crashed') return ['error', 'ends the server']
  if (outcome.kind === 'timed-out') return ['error', 'gets no answer']
  const isResult = outcome.kind === 'refused' && outcome.rpcCode === undefined
  return isResult
    ? [
        'warning',
        'gets a result with isError, where the specification asks for a JSON-RPC error. Several official SDKs do this by default',
      ]
    : undefined
}

export async function checkBadArguments(context: Context, server: McpServer): Promise<void> {
  const calls: Call[] = []
  for (const skill of readsFirst(context))
    if (calls.length < triedSkills) calls.push(...invalidCalls(context, skill).slice(0, 1))
  if (calls.length === 0)
    context.notChecked({
      reason:
        'mcp: the kind of error for bad arguments, as no skill that may be called has a required field or a limit to break',
    })
  for (const call of calls) {
    const outcome = await server.call(call)
    if (outcome.kind === 'withheld') continue
    context.count(1, call.skill)
    const mistake = mistakeOnBadArguments(outcome, server.endpoint.revision)
    if (!mistake) continue
    if (isKnown(context, server, mistake, call.skill)) return
    const [severity, what] = mistake
    const place = [server.platform, 'bad arguments'].join(' ').trim()
    return context.report({
      code: 'mcp-error-kind-wrong',
      place,
      severity,
      message: `Bad arguments to ${call.skill} ${what}.`,
      input: call.args,
      observed: outcome.text,
    })
  }
}

export async function checkUnknownTool(context: Context, server: McpServer): Promise<void> {
  const outcome = await server.call(unknownCall)
  if (outcome.kind === 'withheld')
    return context.notChecked({ reason: `mcp: the kind of error for an unknown tool: ${outcome.text}` })
  context.count(1)
  const mistake = mistakeOnUnknownTool(outcome)
  if (!mistake || isKnown(context, server, mistake)) return
  const [severity, what] = mistake
  const place = [server.platform, 'an unknown tool'].join(' ').trim()
  context.report({
    code: 'mcp-error-kind-wrong',
    place,
    severity,
    message: `A call to an unknown tool ${what}.`,
    observed: outcome.text,
  })
}
