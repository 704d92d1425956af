import { relative } from 'node:path'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { plural } from '../../harness/evidence/text.ts'
import { contractOf, lockFileOf, readLock, writeLock } from './contract/lock-file.ts'

export interface Locked {
  lines: string[]
  problems: string[]
}

export async function lock(context: SuiteContext): Promise<Locked> {
  const { settings } = context
  await readLock(settings)
  const contract = contractOf(context)
  await writeLock(settings, contract)
  return {
    lines: [`Locked ${plural(contract.skills.length, 'skill')} in ${relative('.', lockFileOf(settings))}.`],
    problems: [],
  }
}
