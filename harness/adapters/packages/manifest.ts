import { basename } from 'node:path'
import { messageOf } from '../../core/errors.ts'
import { isObject, type JsonObject } from '../../core/json.ts'
import type { Manifest, Reading } from '../../core/package.ts'
import { preview } from '../../evidence/text.ts'
import { readData } from '../../system/files.ts'
import { declaredSchemaOf, nameOf } from '../declarations.ts'

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== ''

/** Names from a list of strings or of objects, or from a record. Those that are switched off are left out. */
function namesIn(value: unknown): string[] | undefined {
  const isOff = (item: unknown): boolean => item === false || (isObject(item) && item.required === false)
  if (value == null) return []
  if (isObject(value)) return Object.keys(value).filter((name) => !isOff(value[name]))
  if (!Array.isArray(value)) return undefined
  const names = value
    .filter((item) => !isOff(item))
    .map((item) => (isObject(item) ? (item.env ?? item.env_var ?? item.name ?? item.key) : item))
  return names.every(isText) ? [...new Set(names.map((name) => name.trim()))] : undefined
}

function toolsIn(value: unknown): Manifest['tools'] {
  const list = isObject(value)
    ? Object.entries(value).map(([name, fields]) => ({ name, ...(isObject(fields) && fields) }))
    : value
  if (!Array.isArray(list)) return undefined
  const tools = list.map((item) =>
    isText(item) ? { name: item } : { name: nameOf(item), inputSchema: declaredSchemaOf(item) },
  )
  return tools.every((tool): tool is { name: string } => isText(tool.name)) ? tools : undefined
}

function interpret(data: JsonObject): Manifest {
  const faults: Manifest['faults'] = []
  const expect = <Value>(key: string, wanted: string, read: (value: unknown) => Value): Value => {
    const value = read(data[key])
    const problem = key in data ? `must be ${wanted}, but is ${preview(data[key])}` : 'is missing'
    if (value === undefined) faults.push({ key, problem })
    return value
  }
  const text = (value: unknown): string | undefined => (isText(value) ? value : undefined)
  return {
    name: expect('name', 'a text', text),
    version: expect('version', 'a text such as "1.0.0"', text),
    agents: expect('agent_compatibility', 'a list of agents', namesIn) ?? [],
    requiredKeys: expect('required_api_keys', 'a list of variable names', namesIn) ?? [],
    tools: expect('tools', 'a list of names or declarations', toolsIn),
    faults,
  }
}

export async function readManifest(file: string | undefined): Promise<Reading<Manifest>> {
  if (!file) return { ok: false, reason: 'There is no manifest.json.' }
  try {
    const data = await readData(file)
    if (isObject(data)) return { ok: true, value: interpret(data) }
    return { ok: false, reason: `manifest.json must hold an object, but holds ${preview(data)}.` }
  } catch (error) {
    return { ok: false, reason: messageOf(error).replace(file, basename(file)) }
  }
}
