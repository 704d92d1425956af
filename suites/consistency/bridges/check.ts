import type { SkillInputs } from '../../../harness/core/inputs.ts'
import { placeOf, type JsonObject } from '../../../harness/core/json.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { distinct } from '../../../harness/evidence/groups.ts'
import { encodingOf } from '../../../harness/platforms/encodings.ts'
import { servedBy } from '../../../harness/platforms/served.ts'
import type { Context } from '../codes.ts'
import { violations, probesForBridges } from '../probes.ts'
import type { Tally } from '../tally.ts'
import { RoundTrip, type Bridge } from './round-trip.ts'

function validArguments(
  { cases, settings }: Context,
  skill: Skill,
  inputs: SkillInputs,
  base: JsonObject,
): unknown[] {
  const written = cases.flatMap(({ steps }) =>
    steps.filter((step) => step.skill === skill.name).map((step) => step.args),
  )
  const freeText = new Set(
    inputs.fields.filter(({ role }) => role === 'text').map(({ path }) => placeOf(path)),
  )
  return distinct([
    base,
    ...probesForBridges(inputs, base),
    ...[...written, ...skill.examples].filter((args) => inputs.isValid(args)),
    // Free text has been probed, with values chosen for this purpose.
    ...inputs
      .valid(base)
      .filter(({ path }) => !path || !freeText.has(placeOf(path)))
      .map(({ args }) => args),
    ...Array.from(inputs.random(Math.ceil(settings.runs / 4), base), ({ args }) => args),
  ])
}

function bridgesOf(context: Context): Bridge[] {
  return context.library.abilities.bridges.flatMap((platform) => {
    const encoding = encodingOf(platform, context.settings)
    if (encoding) return [{ platform, encoding }]
    context.notChecked({
      reason: `the "${platform}" bridge, as its payload is unknown; give it an "encode" in "customPlatforms"`,
    })
    return []
  })
}

/** A bridge runs no handler, so every skill is checked, callable or not. */
export async function checkBridges(context: Context, tally: Tally): Promise<void> {
  const bridges = bridgesOf(context)
  if (bridges.length === 0) return
  for (const skill of context.skills.filter(({ disabled }) => !disabled)) {
    context.progress(`bridges of ${skill.name}`)
    const inputs = context.inputs(skill)
    const base = inputs.minimal()
    if (!base) {
      context.notChecked({ skill: skill.name, reason: inputs.unusable ?? 'no arguments fit its schema' })
      continue
    }
    const valid = validArguments(context, skill, inputs, base)
    const invalid = violations(inputs, base)
    for (const bridge of bridges.filter(({ platform }) => servedBy(platform, context.settings)(skill))) {
      const roundTrip = new RoundTrip(context, tally, bridge, skill)
      await roundTrip.checkValid(valid)
      await roundTrip.checkInvalid(invalid)
      await roundTrip.checkDirectMessage(base)
    }
  }
}
