import { resolve } from 'node:path'
import { z } from 'zod'
import { mapStrings } from '../../../harness/core/json.ts'
import type { Settings } from '../../../harness/core/settings/index.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { writeText } from '../../../harness/system/files.ts'
import { formatVersion, readStored } from '../../../harness/system/stored.ts'
import { sortedJson } from '../sorted-json.ts'
import { release, releaseOf } from './versions.ts'

const lockedSkill = z.strictObject({
  name: z.string(),
  description: z.string(),
  annotations: z.record(z.string(), z.unknown()),
  inputSchema: z.unknown().optional(),
  outputSchema: z.unknown().optional(),
})

const contract = z.strictObject({
  formatVersion: z.literal(formatVersion),
  library: release,
  skills: z.array(lockedSkill),
})

export type LockedSkill = z.output<typeof lockedSkill>
export type Contract = z.output<typeof contract>

export const lockAnew = 'delete it and run `skillgate lock`'

export function lockFileOf({ root, lock }: Settings): string {
  return resolve(root, lock)
}

export function readLock(settings: Settings): Promise<Contract | undefined> {
  return readStored(lockFileOf(settings), contract, lockAnew)
}

export function writeLock(settings: Settings, present: Contract): Promise<void> {
  return writeText(lockFileOf(settings), `${sortedJson(present, 2)}\n`)
}

/** What the library offers now, without secrets and without the one path that differs in every run. */
export async function contractOf(context: SuiteContext): Promise<Contract> {
  const { library, launcher, secrets } = context
  const clean = (text: string): string => secrets.mask(text.replaceAll(launcher.scratch, '{scratch}'))
  const skills = library.skills
    .filter((skill) => !skill.disabled && library.skill(skill.name) === skill)
    .map((skill) => {
      const { name, description, inputSchema, outputSchema } = skill
      const annotations = { ...(skill.declaredAnnotations ?? skill.annotations) }
      return { name, ...mapStrings({ description, annotations, inputSchema, outputSchema }, clean) }
    })
    .sort((one, other) => (one.name < other.name ? -1 : 1))
  return { formatVersion, library: await releaseOf(context), skills }
}
