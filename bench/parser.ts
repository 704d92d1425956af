// Checked texts a second: the parser suite, beside the loop that one would write by hand in one process.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Ajv } from 'ajv'
import fc from 'fast-check'
import { x } from 'tinyexec'
import { strict } from '../fixtures/parser/healthy.ts'
import { readReport } from '../harness/engine/outputs.ts'
import { packageFile } from '../harness/system/files.ts'
import { builtInSkills } from '../suites/parser/built-in-skills.ts'

const rounds = 3
const bareRuns = 100_000
const gateRuns = 15_000

/** Makes arguments, cuts half of them short, parses them and validates the result. */
function bareRate(): number {
  const isValid = new Ajv().compile(builtInSkills[0]?.inputSchema as object)
  const payment = fc.record(
    { to: fc.string(), cents: fc.integer(), memo: fc.string(), dry_run: fc.boolean() },
    { requiredKeys: ['to', 'cents'] },
  )
  const property = fc.property(payment, fc.boolean(), (value, isCut) => {
    const text = JSON.stringify(value)
    try {
      return isValid(strict(isCut ? text.slice(0, -2) : text)) && !isCut
    } catch {
      return isCut
    }
  })
  const started = performance.now()
  fc.assert(property, { numRuns: bareRuns, seed: 1 })
  return (bareRuns * 1000) / (performance.now() - started)
}

/** The suite's whole time counts, the start of the parser's process included. */
async function gateRate(out: string): Promise<number> {
  const target = packageFile('fixtures/parser/healthy.ts#strict')
  const args = ['fuzz', target, '--runs', String(gateRuns), '--seed', '1', '--out', out]
  await x(process.execPath, [packageFile('dist/harness/cli/bin.js'), ...args], { throwOnError: true })
  const suite = (await readReport(join(out, 'report.json'))).suites.find(({ name }) => name === 'parser')
  return suite ? (suite.cases * 1000) / suite.durationMs : 0
}

const out = mkdtempSync(join(tmpdir(), 'skillgate-bench-'))
const best = { bare: 0, gate: 0 }
for (let round = 0; round < rounds; round++) {
  best.bare = Math.max(best.bare, bareRate())
  best.gate = Math.max(best.gate, await gateRate(out))
}
rmSync(out, { recursive: true })

console.log(`Texts a second on a strict JSON parser, best of ${rounds}`)
console.table({
  'fast-check and ajv, in one process': Math.round(best.bare),
  'skillgate fuzz': Math.round(best.gate),
  ratio: Number((best.gate / best.bare).toFixed(2)),
})
