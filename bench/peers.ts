import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { reservePort } from '../harness/system/ports.ts'
import { x } from 'tinyexec'
import { packageFile } from '../harness/system/files.ts'
import { gateOverMcp } from './mcp.ts'
import { folder, gate, rateAtTarget, rateRow, target, timed, type Row } from './support/harness.ts'

const plantedNames = ['trust_optional', 'search_as_regex', 'reduce_empty', 'off_by_one']

function peerProgram(name: string): string {
  const environment = execFileSync(packageFile('scripts/python-env'), [packageFile('bench/peers.txt')], {
    encoding: 'utf8',
  })
  return join(environment.trim(), 'bin', name)
}

/** mcp-fuzzer's payloads hold outside URLs, so it is aimed only at this server, which touches no network. */
async function mcpFuzzerRow(): Promise<Row> {
  const theirs = await rateAtTarget((logFile) => {
    const endpoint = `${process.execPath} ${target('mcp')} ${logFile}`
    const options = [
      '--mode',
      'tools',
      '--protocol',
      'stdio',
      '--runs',
      '100',
      '--no-network',
      '--no-corpus',
      '--log-level',
      'CRITICAL',
    ]
    return timed(peerProgram('mcp-fuzzer'), [
      ...options,
      '--fs-root',
      join(folder, 'sandbox'),
      '--endpoint',
      endpoint,
    ])
  })
  return rateRow('arguments on MCP stdio', await gateOverMcp(), 'mcp-fuzzer', theirs, 5)
}

/** Runs a client against a new instance of the web service. The client says which planted defects it found. */
async function onService(
  client: (origin: string) => Promise<string>,
): Promise<{ rate: number; found: string[] }> {
  let findings = ''
  const rate = await rateAtTarget(async (logFile) => {
    const { port } = await reservePort()
    const env = { ...process.env, PORT: String(port), DEFECTS: '1' }
    const server = spawn(process.execPath, [target('http'), logFile], {
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    })
    await once(server.stdout, 'data')
    findings = await client(`http://127.0.0.1:${port}`).finally(() => server.kill())
    await once(server, 'exit')
  })
  return { rate, found: plantedNames.filter((name) => findings.includes(name)) }
}

async function schemathesisRows(): Promise<Row[]> {
  const ours = await onService(async (origin) => {
    writeFileSync(
      join(folder, 'declarations.json'),
      await (await fetch(`${origin}/declarations.json`)).text(),
    )
    writeFileSync(
      join(folder, 'web.json'),
      JSON.stringify({
        target: 'declarations.json',
        platforms: { web: { url: `${origin}/skills/{skill}` } },
      }),
    )
    const { report } = await gate(['--config', 'web.json', '--suite', 'arguments', '--runs', '300'])
    return String(report.findings.filter(({ severity }) => severity === 'error').map(({ skill }) => skill))
  })
  const theirs = await onService(async (origin) => {
    const { stdout } = await x(
      peerProgram('schemathesis'),
      ['run', `${origin}/openapi.json`, '--seed', '1', '--workers', '2', '--no-color'],
      { nodeOptions: { cwd: folder } },
    )
    return String(stdout.match(/^_+ POST \S+ _+$/gm))
  })
  const missed = theirs.found.filter((name) => !ours.found.includes(name))
  return [
    rateRow('arguments on an HTTP service', ours.rate, 'Schemathesis', theirs.rate, 5),
    {
      work: `its ${plantedNames.length} planted defects`,
      skillgate: String(ours.found.length),
      beside: `Schemathesis: ${theirs.found.length}`,
      ratio: '',
      target: 'all that it finds',
      met: missed.length === 0,
    },
  ]
}

export async function peerRows(): Promise<Row[]> {
  return [await mcpFuzzerRow(), ...(await schemathesisRows())]
}
