import { isObject, type JsonObject } from '../../../core/json.ts'
import type { RunContext } from './run-context.ts'

/** Imports a package as the user's module would, so that it is the same copy. */
export type ProjectImport = <Exports>(specifier: string) => Promise<Exports>

export interface FrameworkTool {
  declaration: JsonObject & { name: string }
  hasHandler: boolean
  /** Returns what the model would get, or throws what the handler threw: a framework passes on its message. */
  call(args: unknown, context: RunContext): Promise<unknown>
}

export interface Framework {
  name: string
  owns(value: JsonObject): boolean
  /** `key` is the name under which the tool was exported or listed. */
  open(importPackage: ProjectImport): Promise<(tool: never, key: string) => Promise<FrameworkTool>>
}

/** Where a tool's answer is a text with no flag for failure, the custom is to refuse in these words. */
export function saysError(output: unknown): boolean {
  return typeof output === 'string' && /^\s*error(?::| \w+ing\b)/i.test(output)
}

const hints = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint']

/** MCP's hints, from wherever a framework or its MCP bridge keeps them. */
export function annotationsOf(tool: object): JsonObject {
  const { annotations, metadata, providerData, mcp } = tool as JsonObject
  const holders = [metadata, providerData, mcp].filter(isObject)
  const found = [...holders, ...holders.map((holder) => holder.annotations), annotations].filter(isObject)
  return Object.fromEntries(found.flatMap(Object.entries).filter(([name]) => hints.includes(name)))
}
