// How a program's code says that it serves MCP.
import type { Candidate } from './candidate.ts'

export type Program = Omit<Candidate, 'target'> & { target: { command: string[] } }

const freePort = '{port:server}'
const servesHttp = /streamable[-_]?http|httpStream|transport *= *["']http["']|\bhttp_app\(|createMcpHandler/i
/** Python's servers use stdio unless they are told otherwise. */
const servesStdio = /stdio|\.run\(\)/i
const variableRead = /(?:process\.env\.|(?:env|environ|getenv|environ\.get)[[(]\s*["'])([A-Z][A-Z\d_]*)\b/gi

/** As cobra, commander, argparse, click and a plain comparison declare one. */
const subcommand =
  /(?:\bUse: +|\.command\(|add_parser\(|\b(?:command|cmd|argv\[\d]) *===? *)["'](\w+)|\.command\(\)\ndef (\w+)/g

function variables(code: string, named: RegExp, value: string): Record<string, string> {
  const names = Array.from(code.matchAll(variableRead), ([, name]) => name!)
  return Object.fromEntries(names.filter((name) => named.test(name)).map((name) => [name, value]))
}

/** The option or subcommand that has a server use stdio, where its code declares one. */
function stdioWordsIn(code: string): string[] {
  if (/["']--transport\b/.test(code)) return ['--transport', 'stdio']
  if (/["']--stdio\b/.test(code)) return ['--stdio']
  const declared = Array.from(code.matchAll(subcommand), ([, quoted, plain]) => quoted ?? plain)
  return ['stdio', 'mcp', 'serve'].filter((word) => declared.includes(word)).slice(0, 1)
}

/** On a free port if it takes one, else on the one in its code, else on that of the Python SDK. */
function overHttp(program: Program, code: string): Candidate {
  const env = variables(code, /^(?:(?:\w*MCP|SERVER|HTTP|APP)_)?PORT$/, freePort)
  const flag = /["']--port\b=?/.exec(code)?.[0].slice(1)
  const words = flag?.endsWith('=') ? [flag + freePort] : flag ? [flag, freePort] : []
  const fixed = /(?:\bport\b[^\n\d]{0,20}|listen\(|["'][\w.]*:)(\d{4,5})\b/i.exec(code)?.[1] ?? '8000'
  const port = words.length + Object.keys(env).length > 0 ? freePort : fixed
  const path = /["'`]((?:\/[\w-]+)*\/mcp\/?)["'`]/.exec(code)?.[1] ?? '/mcp'
  const target = { ...program.target, url: `http://localhost:${port}${path}` }
  return { ...program, target, env: { ...program.env, ...env }, words }
}

/** The program over stdio, and over Streamable HTTP, as far as it serves them. */
export function waysToServe(program: Program, code: string): Candidate[] {
  const env = { ...program.env, ...variables(code, /TRANSPORT(?:_TYPE|_MODE)?$/, 'stdio') }
  const overStdio = { ...program, env, words: stdioWordsIn(code) }
  if (!servesHttp.test(code)) return [overStdio]
  return [...(servesStdio.test(code) ? [overStdio] : []), overHttp(program, code)]
}
