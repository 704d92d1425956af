import { isObject } from '../../../harness/core/json.ts'
import type { ProviderName } from '../../../harness/core/settings/contract.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { objectOf } from '../../../harness/schema/reading/keywords.ts'
import type { Code, Draft } from '../codes.ts'
import { listed } from '../wording.ts'
import { anthropic, anthropicStrict } from './anthropic.ts'
import { gemini, isForGemini } from './gemini.ts'
import { openai, openaiStrict } from './openai.ts'
import type { Objection, Provider } from './provider.ts'

const providers: Record<ProviderName, Provider> = {
  openai,
  'openai-strict': openaiStrict,
  anthropic,
  'anthropic-strict': anthropicStrict,
  gemini,
}
const mcpName = /^[\w.-]{1,128}$/

/** The providers to check against, and whether the user named them. */
export interface Audience {
  names: readonly ProviderName[]
  named: boolean
}

export function audienceOf(names: readonly ProviderName[] | undefined): Audience {
  return { names: [...new Set(names ?? (['openai', 'anthropic'] as const))], named: names !== undefined }
}

/** A shape that only one provider takes is meant for that one, unless the user names others. */
export function audienceFor({ declaration }: Skill, audience: Audience): Audience {
  if (audience.named) return audience
  if (isForGemini(declaration)) return { ...audience, names: ['gemini'] }
  return typeof declaration.namespace === 'string' ? { ...audience, names: ['openai'] } : audience
}

export function nameRejections(name: string, audience: Audience, isNamespaced = false): Draft[] {
  const refusing = audience.names
    .map((key) => providers[key])
    .filter((one) => !((isNamespaced && one.name.inNamespace) || one.name.pattern).test(name))
  const [first] = refusing
  if (!first) return []
  const isDoubt = !audience.named && mcpName.test(name) && name.includes('.')
  return [
    {
      code: 'provider-rejects-name',
      severity: isDoubt ? 'warning' : 'error',
      message: `${refuse(refusing)} the name ${JSON.stringify(name)}. ${first.label} allows ${first.name.rule}.`,
    },
  ]
}

/** For a schema that is valid and has an object at its root. */
export function schemaRejections(
  skill: Pick<Skill, 'inputSchema' | 'declaration'>,
  audience: Audience,
): Draft[] {
  const { inputSchema: root } = skill
  if (!isObject(root)) return []
  const names = audience.names.map((name) => modeFor(name, skill.declaration))
  return toDrafts('provider-rejects-schema', { ...audience, names }, (provider) =>
    provider.schema(root, skill.declaration),
  )
}

export function requestRejections(skills: readonly Skill[], audience: Audience): Draft[] {
  if (skills.length > 0 && skills.every(({ declaration }) => isForGemini(declaration)))
    audience = audienceFor(skills[0]!, audience)
  const modesOf = ({ declaration }: Skill): ProviderName[] =>
    audience.names.map((name) => modeFor(name, declaration))
  // Only Anthropic's strict mode has limits of its own, and they count only the skills that ask for it.
  const strict = skills.filter((skill) => modesOf(skill).includes('anthropic-strict'))
  const names = strict.length > 0 ? [...audience.names, 'anthropic-strict' as const] : audience.names
  return toDrafts('provider-limit', { ...audience, names }, (provider) => {
    const counted = provider === anthropicStrict ? strict : skills
    return Array.from(
      provider.request(counted.map(({ inputSchema }) => objectOf(inputSchema))),
      (objection) => ({
        ...objection,
        what: `a request with ${objection.what}`,
        doubt: 'unless-rewritten',
      }),
    )
  })
}

/** A declaration in a provider's own shape that says `strict: true` asks for that provider's strict mode. */
function modeFor(name: ProviderName, declaration: Skill['declaration']): ProviderName {
  const { strict } = { ...declaration, ...objectOf(declaration.function) }
  if (strict !== true) return name
  if (name === 'openai' && declaration.type === 'function') return 'openai-strict'
  return name === 'anthropic' && 'input_schema' in declaration ? 'anthropic-strict' : name
}

/** One finding for each thing refused, however many providers refuse it. */
function toDrafts(
  code: Code,
  audience: Audience,
  objectionsOf: (provider: Provider) => Iterable<Objection>,
): Draft[] {
  const byPlace = new Map<string, { objection: Objection; refusing: Provider[] }>()
  for (const provider of new Set(audience.names.map((name) => providers[name])))
    for (const objection of objectionsOf(provider)) {
      const known = byPlace.get(objection.place)
      const surest = known && !known.objection.doubt ? known.objection : objection
      byPlace.set(objection.place, { objection: surest, refusing: [...(known?.refusing ?? []), provider] })
    }
  return [...byPlace.values()].map(({ objection: { place, what, fix, doubt }, refusing }) => ({
    code,
    place,
    severity: doubt === 'on-some-routes' || (doubt && !audience.named) ? 'warning' : 'error',
    message: `${refuse(refusing)} ${what}.`,
    ...(fix && { hint: fix }),
  }))
}

function refuse(refusing: Provider[]): string {
  return `${listed(refusing.map(({ label }) => label))} ${refusing.length === 1 ? 'refuses' : 'refuse'}`
}
