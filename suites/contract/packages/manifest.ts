import semver from 'semver'
import type { Manifest, SkillPackage } from '../../../harness/core/package.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { objectOf } from '../../../harness/schema/reading/keywords.ts'
import type { Draft } from '../codes.ts'
import { listed } from '../wording.ts'

export function* manifestFaults({ manifest }: SkillPackage): Generator<Draft> {
  const code = 'invalid-manifest'
  if (!manifest.ok) return yield { code, message: manifest.reason }
  const { faults, version } = manifest.value
  for (const { key, problem } of faults)
    yield { code, place: key, message: `The manifest's "${key}" ${problem}.` }
  if (version && !semver.valid(version)) {
    yield {
      code,
      place: 'version',
      severity: 'warning',
      message: `The version "${version}" is not a semantic version, so a breaking release cannot be told by it.`,
      hint: 'Write it as MAJOR.MINOR.PATCH.',
    }
  }
}

/** What a schema says of each parameter that decides whether a call fits: its type, and whether it is required. */
function signaturesOf(schema: unknown): Map<string, string> {
  const { properties, required } = objectOf(schema)
  return new Map(
    Object.entries(objectOf(properties)).map(([name, property]) => {
      const need = Array.isArray(required) && required.includes(name) ? 'required' : 'optional'
      return [name, `${need} ${[objectOf(property).type].flat().sort().join(' or ')}`.trim()]
    }),
  )
}

function parameterDifferences(promised: unknown, declared: unknown): string[] {
  const [inManifest, inCode] = [signaturesOf(promised), signaturesOf(declared)]
  return [...new Set([...inManifest.keys(), ...inCode.keys()])]
    .filter((name) => inManifest.get(name) !== inCode.get(name))
    .map(
      (name) =>
        `${name} (${inManifest.get(name) ?? 'absent'} in the manifest, ${inCode.get(name) ?? 'absent'} in the code)`,
    )
}

function* differences(
  promised: NonNullable<Manifest['tools']>,
  skills: readonly Skill[],
): Generator<[string, string]> {
  const inCode = new Map(skills.map((skill) => [skill.name, skill]))
  for (const { name, inputSchema } of promised) {
    const skill = inCode.get(name)
    if (!skill) yield [name, `The manifest declares ${name}, but the code does not.`]
    // A manifest may describe parameters in a form of its own, which says nothing that can be compared.
    else if (objectOf(inputSchema).properties) {
      const differing = parameterDifferences(inputSchema, skill.inputSchema)
      if (differing.length > 0) yield [name, `The manifest and the code differ on ${listed(differing)}.`]
    }
  }
  const inManifest = new Set(promised.map(({ name }) => name))
  for (const { name, disabled } of skills)
    if (!inManifest.has(name) && !disabled)
      yield [name, `The code declares ${name}, but the manifest does not.`]
}

export function* manifestMismatches({ manifest, skills }: SkillPackage): Generator<Draft> {
  if (!manifest.ok || !manifest.value.tools || !skills.ok) return
  for (const [skill, message] of differences(manifest.value.tools, skills.value))
    yield { code: 'manifest-mismatch', skill, message }
}
