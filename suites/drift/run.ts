import type { Context } from './codes.ts'
import { checkContract } from './contract/check.ts'
import { readLock } from './contract/lock-file.ts'

export async function runDrift(context: Context): Promise<void> {
  await checkContract(context, (await readLock(context.settings))!)
}
