import { z } from 'zod'
import { answer, catalogue, declarationOf } from './catalogue.ts'

const tools = new Map(catalogue().map((tool) => [tool.name, tool]))

export default {
  skills: (): object[] => [...tools.values()].map(declarationOf),
  call(name: string, args: unknown): unknown {
    const parsed = tools.get(name)?.input.safeParse(args)
    if (!parsed) return { error: 'There is no such skill.' }
    return parsed.success ? answer(parsed.data) : { error: z.prettifyError(parsed.error) }
  },
}
