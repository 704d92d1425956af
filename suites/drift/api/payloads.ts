import { resolve } from 'node:path'
import { placeOf } from '../../../harness/core/json.ts'
import type { ApiSource } from '../../../harness/core/settings/drift.ts'
import { samplePayloads } from '../../../harness/platforms/samples.ts'
import { readData } from '../../../harness/system/files.ts'
import type { Context } from '../codes.ts'
import type { RuleViolation } from '../compare/violations.ts'
import { whyStopped } from '../compare/index.ts'
import type { Watched } from '../sources/catalogue.ts'
import { schemaOf, type Surface } from '../sources/surface.ts'
import { Conformance, describeViolation } from './conformance.ts'

interface Payload {
  item: string
  label: string
  value: unknown
}

/** Checks the user's fixtures, and for a built-in source the simulator's payloads, against the present spec. */
export async function checkPayloads(
  context: Context,
  { source, origin }: Watched<ApiSource>,
  surface: Surface,
): Promise<void> {
  const payloads = origin === 'user' ? await fixturesOf(source, context.settings.root) : simulated(source)
  for (const payload of payloads) {
    const { item, label, value } = payload
    const violations = violationsBy(payload, surface)
    if (typeof violations === 'string') {
      context.inconclusive(`${label} could not be checked against ${source.name}, as ${violations}`)
      continue
    }
    context.count(1)
    for (const violation of violations)
      context.report({
        code: 'payload-off-spec',
        place: `${source.name} ${label} ${placeOf(violation.path)}`,
        message: `${source.name}: ${label} does not fit ${item}: ${describeViolation(violation, value)}.`,
        input: value,
      })
  }
}

/** What is wrong with a payload, or why that cannot be told. */
function violationsBy({ item, value }: Payload, surface: Surface): RuleViolation[] | string {
  const sides = surface.items[item] ?? {}
  const schema = schemaOf(surface, sides, 'receives') ?? schemaOf(surface, sides, 'sends')
  if (schema === undefined) return `it has no "${item}"`
  try {
    return new Conformance(schema).violations(value)
  } catch (error) {
    return whyStopped(error)
  }
}

function fixturesOf({ fixtures = {} }: ApiSource, root: string): Promise<Payload[]> {
  return Promise.all(
    Object.entries(fixtures).flatMap(([item, files]) =>
      files.map(async (file) => ({ item, label: file, value: await readData(resolve(root, file)) })),
    ),
  )
}

const simulators: Record<string, string> = { 'discord-interactions': 'discord', 'slack-payloads': 'slack' }

function simulated({ name }: ApiSource): Payload[] {
  const platform = simulators[name]
  return Object.entries(platform ? samplePayloads(platform) : {}).flatMap(([item, values]) =>
    values.map((value) => ({ item, label: "the simulator's payload", value })),
  )
}
