import { join } from 'node:path'
import { x } from 'tinyexec'
import { expect, test } from 'vitest'
import { bin, project } from '../support/gate.ts'
import { condaPrograms } from '../support/programs.ts'

const suite = join(import.meta.dirname, 'node_modules/@modelcontextprotocol/conformance/dist/index.js')
// The suite adds its server's URL. Its servers are not the subject, so what the gate says of them is dropped.
const client = `host=\${1#http://}
"${process.execPath}" "${bin}" run "$1" --disposable "\${host%%/*}" --allow '*' --suite arguments --runs 0 > gate.log; exit 0`

// Its other client scenarios are about OAuth, which skillgate leaves to `auth.command`.
test.for(['initialize', 'tools_call', 'elicitation-sep1034-client-defaults', 'sse-retry'])(
  'the official conformance suite passes skillgate as a client: %s',
  // One scenario allows a reconnection 200 ms, which a busy machine may miss.
  { retry: 2 },
  async (scenario, { skip }) => {
    const node = condaPrograms('nodejs=24') ?? skip('the suite needs a newer Node, and there is no conda')
    const { exitCode, stdout, stderr } = await x(
      join(node, 'node'),
      [suite, 'client', '--command', 'sh client.sh', '--scenario', scenario],
      { nodeOptions: { cwd: project({ 'client.sh': client }), env: { NO_COLOR: '1' } } },
    )
    expect(stdout + stderr).toMatch(/Passed: [1-9]\d*\/\d+, 0 failed/)
    expect(exitCode, stdout + stderr).toBe(0)
  },
)
