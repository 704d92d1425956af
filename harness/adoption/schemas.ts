import { z } from 'zod'
import { caseFileSchema } from '../config/case-files.ts'
import { configSchema } from '../core/settings/index.ts'
import { acceptedFileSchema } from '../engine/accepted.ts'

const fileSchemas = { config: configSchema, cases: caseFileSchema, accepted: acceptedFileSchema }

/** Where an editor finds a schema, from the root of a project that has installed skillgate. */
export function schemaReference(kind: keyof typeof fileSchemas): string {
  return `./node_modules/skillgate/schemas/${kind}.schema.json`
}

/** JSON Schemas of the files that users write, by file name. Draft-07 is what editors know best. */
export function editorSchemas(): Record<string, object> {
  return Object.fromEntries(
    Object.entries(fileSchemas).map(([kind, schema]) => [
      `${kind}.schema.json`,
      z.toJSONSchema(schema, { io: 'input', target: 'draft-7', unrepresentable: 'any', reused: 'ref' }),
    ]),
  )
}
