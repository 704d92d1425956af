import { existsSync } from 'node:fs'
import type { z } from 'zod'
import { checked } from '../../harness/system/checked.ts'
import { GateError, messageOf } from '../../harness/core/errors.ts'
import { valueAt } from '../../harness/core/json.ts'
import { readData } from '../../harness/system/files.ts'

export const formatVersion = 1

/** A file that `skillgate lock` wrote, if it exists. One that is damaged or from a newer skillgate is refused. */
export async function readStored<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
): Promise<z.output<Schema> | undefined> {
  if (!existsSync(file)) return undefined
  const damaged = (error: unknown): never => {
    throw new GateError(
      `${messageOf(error)}\nThis lock file is damaged, and was left as it is. Restore it from version control, or delete it and run \`skillgate lock\`.`,
    )
  }
  const data = await readData(file).catch(damaged)
  const version = valueAt(data, ['formatVersion'])
  if (typeof version === 'number' && version > formatVersion)
    throw new GateError(
      `${file} was written by a newer skillgate: its formatVersion is ${version}, and this one reads ${formatVersion}. It was left as it is. Update skillgate.`,
    )
  try {
    return checked(schema, data, file)
  } catch (error) {
    return damaged(error)
  }
}
