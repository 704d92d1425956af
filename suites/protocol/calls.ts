import type { Call, Outcome } from '../../harness/core/call.ts'
import { withValueAt } from '../../harness/core/json.ts'
import { mayWrite, type Skill } from '../../harness/core/skill.ts'
import { distinct } from '../../harness/evidence/groups.ts'
import { longText } from '../../harness/platforms/values.ts'
import { numberOf } from '../../harness/schema/reading/keywords.ts'
import type { Context } from './codes.ts'

const isPageSize = (maximum: unknown): boolean =>
  typeof maximum === 'number' && maximum >= 10 && maximum <= 1000

export function readsFirst({ library }: Context): Skill[] {
  return library.callable.toSorted((one, other) => Number(mayWrite(one)) - Number(mayWrite(other)))
}

export function writes({ library }: Context, call: Call): boolean {
  const skill = library.skill(call.skill)
  return !skill || mayWrite(skill)
}

/** A likely call to each callable skill, then the first step of each case, which may be slow on purpose. Reads come first. */
export function likelyCalls(context: Context): Call[] {
  const written = context.cases.flatMap(({ steps }) =>
    steps.slice(0, 1).map(({ skill, args }) => ({ skill, args })),
  )
  const generated = context.library.callable.flatMap((skill) =>
    context
      .inputs(skill)
      .plausible(1)
      .map((args) => ({ skill: skill.name, args })),
  )
  return [...generated, ...written].sort(
    (one, other) => Number(writes(context, one)) - Number(writes(context, other)),
  )
}

/** The calls to a skill that its schema forbids. */
export function invalidCalls(context: Context, skill: Skill): Call[] {
  // A value of another type might be converted, where a missing one or one out of range is plainly wrong.
  return context
    .inputs(skill)
    .invalid()
    .filter(({ violation }) => violation.keyword !== 'type' && violation.keyword !== 'additionalProperties')
    .map(({ args }) => ({ skill: skill.name, args }))
}

/** The calls that end this way in a direct call, twice, so that they should on a platform too. */
export async function directEnding(
  { library }: Context,
  calls: Call[],
  kind: Outcome['kind'],
): Promise<Call[]> {
  const ending = async (tried: Call[]): Promise<Call[]> => {
    const outcomes = await library.callEach(tried)
    return tried.filter((_, index) => outcomes[index]!.kind === kind)
  }
  return ending(await ending(calls))
}

/**
 * Calls that may get long answers: reads that ask for the most that they take, and text of these lengths. Its
 * `ending` lands in the last of several messages.
 */
export function callsForLongAnswers(context: Context, lengths: number[], ending = ''): Call[] {
  const withText = lengths.flatMap((length) =>
    callsWithText(context, (maxLength) =>
      `${longText(length)} ${ending}`.trim().slice(-Math.min(maxLength, length)),
    ),
  )
  const withMost = context.library.callable
    .filter((skill) => !mayWrite(skill))
    .flatMap((skill) => {
      const inputs = context.inputs(skill)
      const [base] = inputs.plausible(1)
      return inputs.fields
        .filter(({ types, schema }) => types.includes('integer') && isPageSize(schema.maximum))
        .flatMap(({ path, schema }) => (base && inputs.withField(base, path, schema.maximum)) ?? [])
        .map((args) => ({ skill: skill.name, args }))
    })
  return distinct([...withText, ...withMost])
}

/**
 * A call for each skill in which free text is `textFor(the most it takes)`. A read with no free text gets it in
 * another string, since a refusal may repeat it too.
 */
export function callsWithText(context: Context, textFor: (maxLength: number) => string): Call[] {
  return readsFirst(context).flatMap((skill) => {
    const inputs = context.inputs(skill)
    const [base] = inputs.plausible(1)
    const strings = inputs.fields.filter(({ types }) => types.includes('string'))
    if (!base || !strings[0]) return []
    const free = strings
      .filter(({ role }) => role === 'text')
      .slice(0, 3)
      .flatMap(
        ({ path, schema }) =>
          inputs.withField(base, path, textFor(numberOf(schema.maxLength, Infinity))) ?? [],
      )
    const list =
      free.length > 0 || mayWrite(skill) ? free : [withValueAt(base, strings[0].path, textFor(Infinity))]
    return list.map((args) => ({ skill: skill.name, args }))
  })
}
