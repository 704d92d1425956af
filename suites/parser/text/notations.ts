import { isObject, type JsonObject } from '../../../harness/core/json.ts'

export const identifier = /^[A-Za-z_]\w*$/
export const pythonLiterals: Record<string, string> = { true: 'True', false: 'False', null: 'None' }

/** Like Python's repr, it keeps double quotes around an apostrophe. */
export function singleQuoted(json: string): string {
  if (json.includes("'")) return json
  return `'${json.slice(1, -1).replace(/\\./g, (escape) => (escape === '\\"' ? '"' : escape))}'`
}

function python(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(python).join(', ')}]`
  if (isObject(value)) {
    const members = Object.entries(value).map(([key, item]) => `${python(key)}: ${python(item)}`)
    return `{${members.join(', ')}}`
  }
  const json = JSON.stringify(value)
  return typeof value === 'string' ? singleQuoted(json) : (pythonLiterals[json] ?? json)
}

export function asKeywords(value: JsonObject): string | undefined {
  const members = Object.entries(value)
  if (!members.every(([key]) => identifier.test(key))) return undefined
  return members.map(([key, item]) => `${key}=${python(item)}`).join(', ')
}

/** The arguments as XML-like parameters carry them: each as text. */
export function untyped(value: JsonObject): Record<string, string> {
  const members = Object.entries(value)
  return Object.fromEntries(
    members.map(([key, item]) => [key, typeof item === 'string' ? item : JSON.stringify(item)]),
  )
}

/** These have no escapes, so a text that is `unclear` cannot be told from them. */
export function asParameters(value: JsonObject, unclear = /^\s|\s$|[&<]|^null$/): string | undefined {
  const members = Object.entries(untyped(value))
  if (members.some(([key, text]) => !/^[\w-]+$/.test(key) || unclear.test(text))) return undefined
  return members.map(([key, text]) => `<parameter=${key}>${text}</parameter>`).join('')
}
