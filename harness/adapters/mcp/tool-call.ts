import { setTimeout as sleep } from 'node:timers/promises'
import type { Outcome, Request } from '../../core/call.ts'
import { isObject, valueAt, type JsonObject } from '../../core/json.ts'
import type { Skill } from '../../core/skill.ts'
import { within } from '../../system/wait.ts'
import { replyOf, type Reply } from '../rpc.ts'
import type { McpClient, OpenCall } from './client.ts'
import { malformationsOfReply } from './malformations.ts'
import { needsPage, outcomeOfToolReply } from './results.ts'

type CallRequest = Extract<Request, { kind: 'call' }>
type Withheld = Extract<Outcome, { kind: 'withheld' }>

/** The official TypeScript client stops there too. */
const maxInputRounds = 10
const usualPollMs = 50
/** A task is given up on before the call's deadline, past which it would count as a hang. */
const taskShareOfDeadline = 0.8
/** Each costs a deadline, so after these the tool is left alone. */
const maxOverdueTasks = 2

const resultIn = (reply: Reply): JsonObject =>
  reply.kind === 'result' && isObject(reply.result) ? reply.result : {}
const pollAfter = (hint: unknown): Promise<void> =>
  sleep(typeof hint === 'number' ? Math.min(hint, 1000) : usualPollMs)

/** One call to a tool, through however many rounds of input and polls of a task it takes. */
class ToolCall implements OpenCall {
  readonly skill: string
  readonly behaviour: OpenCall['behaviour']
  readonly malformed: OpenCall['malformed'] = []
  elicited?: true
  page?: string
  readonly #client: McpClient
  readonly #taskEnd: number
  readonly #deadlineMs: number

  constructor(client: McpClient, request: CallRequest, declared: Skill | undefined) {
    this.skill = request.skill
    this.behaviour = request.client ?? {}
    this.#client = client
    this.#deadlineMs = declared?.timeoutMs ?? client.features.settings.timeout
    this.#taskEnd = performance.now() + this.#deadlineMs * taskShareOfDeadline
  }

  async finish(params: JsonObject): Promise<Reply | Withheld> {
    if ((this.#client.overdueTasks.get(this.skill) ?? 0) >= maxOverdueTasks) return this.#overdue()
    let inputs: JsonObject = {}
    for (let round = 0; round < maxInputRounds; round++) {
      const reply = await this.#client.request('tools/call', { ...params, ...inputs })
      const result = resultIn(reply)
      const type = this.#client.isStateless
        ? result.resultType
        : params.task && result.task
          ? 'task'
          : undefined
      if (type !== 'task' && type !== 'input_required') return this.#checked('tools/call', reply)
      this.#checked('tools/call', reply, type)
      if (type === 'task') return this.#awaitTask(isObject(result.task) ? result.task : result)
      const { inputRequests, requestState } = result
      if (inputRequests === undefined) await pollAfter(undefined)
      inputs = { inputResponses: await this.#respond(inputRequests), requestState }
      if (this.page) break
    }
    const text = `it asks for input again and again. Give the values that it wants in "mcpClient.answers"`
    return { kind: 'withheld', text }
  }

  #checked(method: string, reply: Reply, type?: string): Reply {
    this.malformed.push(...malformationsOfReply(this.#client.revision, method, reply, type))
    return reply
  }

  async #respond(requests: unknown): Promise<JsonObject | undefined> {
    if (!isObject(requests)) return undefined
    const responses = Object.entries(requests).map(async ([key, request]) => {
      const { method, params } = isObject(request) ? request : {}
      return [key, await this.#client.serve(String(method), params, [this])]
    })
    return Object.fromEntries(await Promise.all(responses))
  }

  async #awaitTask(task: JsonObject): Promise<Reply | Withheld> {
    const { taskId } = task
    // Up to 2025-11-25, this request is answered when the task ends.
    const ending = this.#client.isStateless
      ? this.#poll(task)
      : this.#client.request('tasks/result', { taskId })
    const reply = await within(Math.max(0, this.#taskEnd - performance.now()), ending)
    const { overdueTasks } = this.#client
    overdueTasks.set(this.skill, reply ? 0 : (overdueTasks.get(this.skill) ?? 0) + 1)
    if (reply) return this.#checked('tools/call', reply)
    void this.#client.request('tasks/cancel', { taskId })
    return this.#overdue()
  }

  #overdue(): Withheld {
    const text = `its task did not end within the deadline of ${this.#deadlineMs / 1000} s. Raise "timeout"`
    return { kind: 'withheld', text }
  }

  async #poll(created: JsonObject): Promise<Reply | undefined> {
    const { taskId } = created
    const answered = new Set<string>()
    while (performance.now() < this.#taskEnd) {
      const reply = await this.#client.request('tasks/get', { taskId })
      if (reply.kind !== 'result') return reply
      const { status, statusMessage, result, error, inputRequests, pollIntervalMs } = resultIn(
        this.#checked('tasks/get', reply),
      )
      if (status === 'completed')
        return { kind: 'result', result: { resultType: 'complete', ...Object(result) } }
      if (status === 'failed' || status === 'cancelled') {
        const message = String(statusMessage ?? `The task ended as ${status}.`)
        return replyOf({ jsonrpc: '2.0', error: error ?? { code: -32603, message } })
      }
      const fresh = Object.entries(Object(inputRequests)).filter(([key]) => !answered.has(key))
      for (const [key] of fresh) answered.add(key)
      if (fresh.length === 0) await pollAfter(pollIntervalMs)
      else {
        const inputResponses = await this.#respond(Object.fromEntries(fresh))
        await this.#client.request('tasks/update', { taskId, inputResponses })
      }
    }
    return undefined
  }
}

export async function callTool(client: McpClient, request: CallRequest, declared?: Skill): Promise<Outcome> {
  const call = new ToolCall(client, request, declared)
  const needsTask =
    !client.isStateless && valueAt(declared?.declaration, ['execution', 'taskSupport']) === 'required'
  client.openCalls.add(call)
  const reply = await call.finish({
    name: request.skill,
    arguments: request.args,
    task: needsTask ? {} : undefined,
    _meta: { progressToken: ++client.callCount },
  })
  client.openCalls.delete(call)
  const outcome = reply.kind === 'withheld' ? reply : outcomeOfToolReply(reply)
  const malformed = call.malformed.map((one) => ({ ...one, skill: request.skill }))
  const isStopped = call.page && !request.client?.elicitation && outcome.kind !== 'crashed'
  if (isStopped || outcome.kind === 'withheld') client.note(malformed)
  if (isStopped) return { kind: 'withheld', text: needsPage(call.page) }
  if (call.elicited) outcome.elicited = true
  return malformed.length > 0 && outcome.kind !== 'withheld' ? { ...outcome, malformed } : outcome
}
