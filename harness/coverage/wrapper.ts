import { readFileSync, statSync } from 'node:fs'
import { opensFunction } from '../lexicon/machine/syntax.ts'

const maxWrapperBytes = 2000
const imports =
  /\bfrom\s+['"]((?:@[\w.-]+\/)?\w[\w.-]*)['"/]|^from\s+(\w[\w.]*)\s+import\b|^import\s+(\w[\w.]*)\s*(?:as \w+)?$/gm
const frameworks =
  /^(?:zod|ai|openai|@(?:modelcontextprotocol|langchain|openai|anthropic-ai|mastra)\/.*|(?:mcp|fastmcp|pydantic|pydantic_ai|langchain_core|agents|strands)(?:\..*)?)$/

/** A module that only hands on what it imports stands for those packages, so they are the code to measure. */
export function wrappedPackages(file: string): string[] {
  const stats = statSync(file, { throwIfNoEntry: false })
  if (!stats?.isFile() || stats.size > maxWrapperBytes) return []
  const code = readFileSync(file, 'utf8').replace(/\/\*[^]*?\*\/|^\s*(?:#|\/\/).*/gm, '')
  const functions = code.match(opensFunction) ?? []
  if (functions.length > Number(/\bparse/.test(code))) return []
  return [...code.matchAll(imports)]
    .map((found) => found[1] ?? found[2] ?? found[3]!)
    .filter((name) => !frameworks.test(name))
}
