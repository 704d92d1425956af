import type { JsonObject } from '../../../core/json.ts'
import type { ProjectImport } from './framework.ts'
import { needsAPerson, type RunContext } from './run-context.ts'

export type NodeConfig = JsonObject & { configurable: JsonObject }

/** Runs `step` as a node of a graph would be run. */
export type Graph = (
  context: RunContext,
  state: JsonObject,
  step: (config: NodeConfig) => Promise<unknown>,
) => Promise<unknown>

interface Builder {
  addNode(name: string, run: (state: unknown, config: NodeConfig) => Promise<object>): Builder
  addEdge(from: string, to: string): Builder
  compile(options: object): { invoke(input: unknown, config: object): Promise<unknown> }
}

interface Sdk {
  Annotation: (() => unknown) & { Root(channels: JsonObject): unknown }
  Command: new (fields: object) => unknown
  InMemoryStore: new () => object
  MemorySaver: new () => object
  StateGraph: new (state: unknown) => Builder
}

const maxResumes = 10

const configOf = (context: RunContext): NodeConfig => ({
  context: context.value,
  configurable: { thread_id: 'skillgate', ...context.members },
})

/** Without LangGraph there is no store, and nothing listens to the stream. */
const noGraph: Graph = (context, _, step) => step({ ...configOf(context), writer() {} })

/** `interrupt()`, `getStore()` and their kin work only inside a graph, so there is one if the project has LangGraph. */
export async function openGraph(importPackage: ProjectImport): Promise<Graph> {
  const sdk = await importPackage<Sdk>('@langchain/langgraph').catch(() => undefined)
  if (!sdk) return noGraph
  const store = new sdk.InMemoryStore()
  return async (context, state, step) => {
    let ended: { result: unknown } | undefined
    const channels = Object.fromEntries(Object.keys(state).map((name) => [name, sdk.Annotation()]))
    const graph = new sdk.StateGraph(sdk.Annotation.Root(channels))
      .addNode('skillgate', async (_, config) => {
        ended = { result: await step(config) }
        return {}
      })
      .addEdge('__start__', 'skillgate')
      .compile({ store, checkpointer: new sdk.MemorySaver() })
    const config = { ...configOf(context), durability: 'exit' }
    const { resume } = context
    await graph.invoke(state, config)
    for (let round = 0; round < maxResumes; round++) {
      if (ended || resume === undefined) break
      await graph.invoke(new sdk.Command({ resume }), config)
    }
    return ended ? ended.result : needsAPerson
  }
}
