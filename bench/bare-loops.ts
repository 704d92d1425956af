// The loops that one would write by hand, in the library's own process. Prints the named one's calls a second.
import { Ajv } from 'ajv'
import fc from 'fast-check'
import { strict } from '../fixtures/parser/healthy.ts'
import { builtInSkills } from '../suites/parser/built-in-skills.ts'
import library from './targets/module.ts'

const moduleCalls = 60_000
const parserCalls = 100_000

function onModule(): number {
  const date = fc.date({ noInvalidDate: true }).map((moment) => moment.toISOString().slice(0, 10))
  const lines = fc.array(fc.record({ label: fc.string(), quantity: fc.integer({ min: 0, max: 110 }) }), {
    maxLength: 11,
  })
  const arbitraries = [
    fc.record(
      {
        query: fc.string(),
        limit: fc.integer({ min: 0, max: 51 }),
        sort: fc.constantFrom('new', 'old', 'best'),
      },
      { requiredKeys: ['query'] },
    ),
    fc.record(
      { since: date, open: fc.boolean(), tags: fc.array(fc.string(), { maxLength: 6 }) },
      { requiredKeys: ['since'] },
    ),
    fc.record({ lines, rush: fc.boolean() }, { requiredKeys: ['lines'] }),
  ]
  const started = performance.now()
  const ajv = new Ajv({ validateSchema: false, validateFormats: false })
  const skills = library.skills() as { name: string; parameters: object }[]
  for (const [index, { name, parameters }] of skills.entries()) {
    const isValid = ajv.compile(parameters)
    const property = fc.property(
      arbitraries[index % arbitraries.length] as fc.Arbitrary<unknown>,
      (args) => isValid(args) !== 'error' in (library.call(name, args) as object),
    )
    fc.assert(property, { numRuns: moduleCalls / skills.length, seed: 1 })
  }
  return (1000 * moduleCalls) / (performance.now() - started)
}

/** Makes arguments, cuts half of them short, parses them and validates the result. */
function onParser(): number {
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
  fc.assert(property, { numRuns: parserCalls, seed: 1 })
  return (parserCalls * 1000) / (performance.now() - started)
}

console.log(process.argv[2] === 'parser' ? onParser() : onModule())
