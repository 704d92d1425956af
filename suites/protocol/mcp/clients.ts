// The same calls, from clients that behave in other ways.
import { statelessRevision } from '../../../harness/core/mcp.ts'
import type { Call, Exchange, Outcome } from '../../../harness/core/call.ts'
import { isBusy, isMalfunction, succeeded } from '../../../harness/oracle/classifier.ts'
import { likelyCalls, writes } from '../calls.ts'
import type { Context } from '../codes.ts'
import { checkHeaderParameters } from './header-parameters.ts'
import type { McpServer } from './server.ts'

const isBroken = (outcome: Outcome): boolean => outcome.kind === 'timed-out' || isMalfunction(outcome)

/** One call to each skill, with its answer. A skill that is known to hang would only cost its deadline again. */
export async function callEachOnce(context: Context, server: McpServer): Promise<Exchange[]> {
  const { library, earlierFindings } = context
  const stuck = earlierFindings.filter(({ code }) => code === 'hang').map(({ skill }) => skill)
  const generated = new Set(library.callable.map(({ name }) => name))
  const calls = new Map<string, Call>()
  for (const call of likelyCalls(context))
    if (!stuck.includes(call.skill) && (generated.has(call.skill) || !writes(context, call)))
      calls.set(call.skill, call)
  const exchanges: Exchange[] = []
  for (const call of calls.values()) exchanges.push({ call, outcome: await server.call(call) })
  return exchanges
}

/** A user may say no, or close the dialog. Then the answer has no content. */
export async function checkDeclining(
  context: Context,
  server: McpServer,
  exchanges: readonly Exchange[],
): Promise<void> {
  for (const { call, outcome: accepted } of exchanges) {
    if (!accepted.elicited || isBroken(accepted)) continue
    for (const elicitation of ['decline', 'cancel'] as const) {
      const outcome = await server.call(call, { elicitation })
      if (outcome.kind === 'withheld') continue
      context.count(1, call.skill)
      if (!isBroken(outcome)) continue
      context.report({
        code: 'mcp-declining-unhandled',
        skill: call.skill,
        place: server.platform,
        message: `When the user answers its question with "${elicitation}", the tool ${outcome.kind === 'timed-out' ? 'never answers' : 'breaks'}.`,
        input: call.args,
        observed: outcome.text,
      })
      break
    }
  }
}

/** A server of both eras gets clients of both. */
export async function checkStatelessEra(
  context: Context,
  server: McpServer,
  exchanges: readonly Exchange[],
): Promise<void> {
  const { endpoint, platform } = server
  if (endpoint.revision === statelessRevision)
    return checkHeaderParameters(context, server, context.library.skills)
  const skills = await endpoint.statelessSkills?.()
  if (!skills) return
  checkHeaderParameters(context, server, skills)
  for (const { call, outcome: usual } of exchanges) {
    if (!succeeded(usual) || !skills.some(({ name }) => name === call.skill)) continue
    const outcome = await server.call(call, { stateless: true })
    if (outcome.kind === 'withheld') continue
    context.count(1, call.skill)
    if (succeeded(outcome) || isBusy(outcome)) continue
    // On stdio this is another process, which may lack the data. And a write may be refused as a repeat.
    if (outcome.kind === 'refused' && !isBroken(outcome) && !usual.elicited) continue
    if (!succeeded(await server.call(call))) continue
    context.report({
      code: 'mcp-era-broken',
      skill: call.skill,
      place: platform,
      severity: isBroken(outcome) ? 'error' : 'warning',
      message: `A call that works in revision ${endpoint.revision} fails in ${statelessRevision}, which the server offers too.`,
      input: call.args,
      diff: [
        { label: endpoint.revision, text: usual.text },
        { label: statelessRevision, text: outcome.text },
      ],
    })
  }
}
