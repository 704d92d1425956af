import type OpenAI from 'openai'
import { z } from 'zod'
import { isObject, type JsonObject } from '../core/json.ts'
import type { Move, Task } from '../core/model.ts'
import type { Skill } from '../core/skill.ts'
import type { Completion } from './completion.ts'
import type { Complete } from './endpoint.ts'
import { completeAs } from './structured.ts'

type Message = OpenAI.ChatCompletionMessageParam

export function declarationOf(skill: Skill): { name: string; description: string; parameters: JsonObject } {
  const parameters = isObject(skill.inputSchema) ? skill.inputSchema : { type: 'object', properties: {} }
  return { name: skill.name, description: skill.description, parameters }
}

/** MCP allows names that the chat API does not, such as `files.read`. Clients rename those, and so do we. */
function wireNames(skills: readonly Skill[]): Map<string, Skill> {
  const named = new Map<string, Skill>()
  for (const skill of skills) {
    const name = skill.name.replace(/[^\w-]/g, '_').slice(0, 64)
    named.set(named.has(name) ? `${name.slice(0, 58)}_${named.size}` : name, skill)
  }
  return named
}

function replyOf({ text }: Completion): Move {
  return text.trim() ? { kind: 'reply', text } : { kind: 'unreadable' }
}

/** One step of an agent, through the endpoint's own tool calling. */
export async function actNatively(complete: Complete, task: Task): Promise<Move> {
  const named = wireNames(task.skills)
  const messages: Message[] = [
    { role: 'system', content: task.system },
    { role: 'user', content: task.user },
  ]
  if (task.failed) {
    const { call, answer } = task.failed
    const name = [...named].find(([, skill]) => skill.name === call.skill)?.[0] ?? call.skill
    // Mistral takes only ids of nine letters and digits.
    const id = 'call00001'
    const made = { id, type: 'function', function: { name, arguments: JSON.stringify(call.args) } } as const
    messages.push(
      { role: 'assistant', tool_calls: [made] },
      { role: 'tool', tool_call_id: id, content: answer },
    )
  }
  const completion = await complete({
    messages,
    temperature: task.temperature,
    tools: [...named].map(([name, skill]) => ({
      type: 'function',
      function: { ...declarationOf(skill), name },
    })),
    tool_choice: task.mustReply ? 'none' : 'auto',
  })
  if (!completion.call) return replyOf(completion)
  const { name, args } = completion.call
  return { kind: 'call', skill: named.get(name)?.name ?? name, args }
}

/** The same step for a model with no tool calling: skills are listed in the prompt, and a call is JSON. */
export async function actByPrompt(complete: Complete, task: Task): Promise<Move> {
  const { failed, skills, temperature } = task
  const menu = [
    'You have these tools:',
    ...skills.map((skill) => JSON.stringify(declarationOf(skill))),
    // Without an example, small models copy the schema in place of values.
    'Answer in JSON with a tool and the values to call it with, as in {"tool":"add","arguments":{"a":1,"b":2}}.',
    'If no tool fits, answer {"tool":"none"}.',
  ]
  const messages: Message[] = [
    { role: 'system', content: [task.system, ...(task.mustReply ? [] : menu)].join('\n') },
    { role: 'user', content: task.user },
  ]
  if (failed) {
    const next = task.mustReply ? 'Now write your reply to me.' : 'What is your next call?'
    messages.push(
      {
        role: 'assistant',
        content: JSON.stringify({ tool: failed.call.skill, arguments: failed.call.args }),
      },
      { role: 'user', content: `The tool answered: ${JSON.stringify(failed.answer)}\n${next}` },
    )
  }
  if (task.mustReply) return replyOf(await complete({ messages, temperature }))
  const names = skills.map(({ name }) => name)
  const shape = z.object({ tool: z.enum([...names, 'none']), arguments: z.looseObject({}).optional() })
  // Strict mode cannot express arguments of any shape.
  const choice = await completeAs(complete, { messages, temperature }, shape, { strict: false })
  if (!choice) return { kind: 'unreadable' }
  if (!names.includes(choice.tool)) return { kind: 'reply', text: '' }
  return { kind: 'call', skill: choice.tool, args: choice.arguments ?? {} }
}
