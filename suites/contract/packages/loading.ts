import type { SkillPackage } from '../../../harness/core/package.ts'
import type { Draft } from '../codes.ts'

export function* loadFailures({ skills, bridges }: SkillPackage): Generator<Draft> {
  for (const [file, part] of [
    ['tool file', skills],
    ['bridge file', bridges],
  ] as const) {
    if (!part.ok)
      yield {
        code: 'package-does-not-load',
        place: file,
        message: `Its ${file} does not load.`,
        observed: part.reason,
      }
  }
}

export function* missingBridges({ bridges }: SkillPackage, required: readonly string[]): Generator<Draft> {
  if (!bridges.ok) return
  for (const platform of required) {
    if (!bridges.value.includes(platform))
      yield { code: 'missing-bridge', place: platform, message: `It has no ${platform} bridge.` }
  }
}
