import { isObject, parseJson, type JsonObject } from '../../core/json.ts'
import type { Settings } from '../../core/settings/index.ts'
import { sourceText } from '../../system/project-files.ts'

export type Target = NonNullable<Settings['target']>

/** Something in a project that may be its skill library, and how to start it. */
export interface Candidate {
  target: Target
  /** None of the values is a secret. */
  env?: Record<string, string>
  /** Further keys of the config. */
  settings?: JsonObject
  /** The folder whose README and server.json tell what arguments it takes. */
  folder?: string
  /** The arguments that choose its transport or port. */
  words?: string[]
  /** What the user can do if it does not start. */
  advice?: string
}

export const urlOf = ({ target }: Candidate): string | undefined =>
  typeof target === 'string' ? undefined : target.url

const maxBytes = 512 * 1024

export const textOf = (file: string): string => sourceText(file, maxBytes).replaceAll('\r\n', '\n')

/** Editors let their JSON have comments and trailing commas. What is still no object counts as empty. */
export function objectIn(text: string): JsonObject {
  const value = parseJson(
    text
      .replace(/("(?:[^"\\\n]|\\.)*")|\/\/.*|\/\*[^]*?\*\//g, '$1')
      .replace(/("(?:[^"\\\n]|\\.)*")|,(?=\s*[}\]])/g, '$1'),
  )
  return isObject(value) ? value : {}
}

export const objectsIn = (value: unknown): JsonObject[] =>
  (Array.isArray(value) ? value : isObject(value) ? Object.values(value) : []).filter(isObject)
