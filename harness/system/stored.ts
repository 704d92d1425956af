import { existsSync } from 'node:fs'
import type { z } from 'zod'
import { GateError, messageOf } from '../core/errors.ts'
import { isObject, valueAt } from '../core/json.ts'
import { checked } from './checked.ts'
import { readData } from './files.ts'

export const formatVersion = 1

/**
 * A file that skillgate wrote and the user keeps, if it exists. One that is damaged or from a newer skillgate is
 * refused. `remedy` completes "Restore it from version control, or".
 */
export async function readStored<Schema extends z.ZodType>(
  file: string,
  schema: Schema,
  remedy: string,
): Promise<z.output<Schema> | undefined> {
  if (!existsSync(file)) return undefined
  function damaged(error: unknown): never {
    throw new GateError(
      `${messageOf(error)}\nThe file is damaged, and was left as it is. Restore it from version control, or ${remedy}.`,
    )
  }
  const data = await readData(file).catch(damaged)
  const version = valueAt(data, ['formatVersion'])
  if (version === undefined && isObject(data) && Object.keys(data).length > 0)
    throw new GateError(
      `${file} has no formatVersion, so it is damaged or another program's. It was left as it is.`,
    )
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
