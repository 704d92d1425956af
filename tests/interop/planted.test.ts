import { join } from 'node:path'
import { inject, test } from 'vitest'
import { fixture } from '../support/gate.ts'
import { expectPlantedDefects } from '../support/planted.ts'

const library = (file: string) => join(import.meta.dirname, 'libraries', file)

// tests/adapters-node.test.ts has the ways that need nothing installed.
test.each([
  ['the AI SDK', library('vercel.ts')],
  ['LangChain', library('langchain.ts')],
  ['the OpenAI Agents SDK', library('openai-agents.ts')],
  ['Mastra', library('mastra.ts')],
  ['the Anthropic SDK', library('anthropic.ts')],
  ['McpServer of SDK 2', fixture('adapters/js/mcp-v2.ts')],
  ['Server of SDK 1', fixture('adapters/js/mcp-v1-low-level.ts')],
])('the planted library gives the same findings through %s', (_, target) => expectPlantedDefects(target))

test.each([
  ['with_langchain.py', 'newest'],
  ['with_openai_agents.py', 'newest'],
  ['with_pydantic_ai.py', 'newest'],
  ['with_fastmcp.py', 'newest'],
  ['with_fastmcp.py', 'older'],
  ['with_mcp_v2.py', 'newest'],
  ['with_mcp_v2_low_level.py', 'newest'],
  ['with_mcp_v1.py', 'older'],
  ['with_mcp_v1_low_level.py', 'older'],
] as const)('the planted library gives the same findings through %s, on the %s packages', (file, age) =>
  expectPlantedDefects(library(file), ['--env', `PYTHONPATH=${fixture('adapters/python')}`], {
    VIRTUAL_ENV: inject('python')[age],
  }),
)
