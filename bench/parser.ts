import { Ajv } from 'ajv'
import fc from 'fast-check'
import { strict } from '../fixtures/parser/healthy.ts'
import { packageFile } from '../harness/system/files.ts'
import { builtInSkills } from '../suites/parser/built-in-skills.ts'
import { gate, medians, rateRow, type Row } from './support/harness.ts'

const bareRuns = 100_000
const gateRuns = 20_000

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
async function gateRate(): Promise<number> {
  const target = packageFile('fixtures/parser/healthy.ts#strict')
  const { report } = await gate([target, '--suite', 'parser', '--runs', String(gateRuns)])
  const suite = report.suites.find(({ name }) => name === 'parser')
  return suite ? (suite.cases * 1000) / suite.durationMs : 0
}

export async function parserRows(): Promise<Row[]> {
  const { ours, bare } = await medians(3, { ours: gateRate, bare: bareRate })
  return [rateRow('parser on one function', ours, 'fast-check and ajv loop', bare, 0.5)]
}
