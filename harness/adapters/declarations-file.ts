import { noAbilities, type Connection } from '../core/connection.ts'
import { GateError, messageOf } from '../core/errors.ts'
import { isObject, type JsonObject } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'
import { readData } from '../system/files.ts'
import { declaredSchemaOf, identityOf, readDeclarations } from './declarations.ts'

const listKeys = ['tools', 'skills', 'functions', 'functionDeclarations', 'function_declarations']

/** The list under one of the usual keys, in a saved `tools/list` response too, or a lone declaration. */
function declarationsIn(data: JsonObject): unknown {
  const key = listKeys.find((one) => one in data)
  if (key) return data[key]
  if (isObject(data.result)) return declarationsIn(data.result)
  return declaredSchemaOf(data) === undefined ? data : [data]
}

function skillsIn(data: unknown, file: string): Skill[] {
  try {
    return readDeclarations(isObject(data) ? declarationsIn(data) : data)
  } catch (error) {
    throw new GateError(`${file}: ${messageOf(error)}`)
  }
}

/** Declarations with no handlers behind them: a list, or `{ name, version, tools }`. */
export async function openDeclarationsFile(file: string): Promise<Connection> {
  const data = await readData(file)
  return {
    info: { ...identityOf(data), remote: false },
    abilities: noAbilities,
    skills: skillsIn(data, file),
    pids: [],
    send: async () => ({ kind: 'withheld', text: 'the target has no handlers' }),
    async close() {},
  }
}
