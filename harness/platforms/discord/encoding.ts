import type { DiscordCommand, DiscordOption } from '../../core/platform.ts'
import { objectOf } from '../../schema/reading/keywords.ts'
import type { Encoding } from '../driver.ts'
import { asText, cannotFlatten, parametersOf, type Parameter } from '../parameters.ts'
import { commandInteraction } from './payloads.ts'

export const maxOptions = 25
const maxOptionLength = 6000
const optionTypes = { string: 3, integer: 4, boolean: 5, number: 10 }

/** The one type under which a field is registered. Lists, objects and mixed types are JSON in a string. */
function optionTypeOf(parameter: Parameter | undefined): keyof typeof optionTypes {
  const types = [...(parameter?.types ?? [])].filter((type) => type !== 'null').sort()
  const registered = types.join()
  if (registered === 'integer' || registered === 'boolean') return registered
  return registered === 'number' || registered === 'integer,number' ? 'number' : 'string'
}

function obstacle(value: unknown, parameter: Parameter): string | undefined {
  if (value === null) return 'null'
  const type = optionTypeOf(parameter)
  if (type === 'string') {
    if (typeof value !== 'string' && typeof value !== 'object')
      return 'a number or boolean in a string option'
    return asText(value).length > maxOptionLength ? 'an option of more than 6,000 characters' : undefined
  }
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return 'a number beyond 2^53'
  const fits = type === 'integer' ? Number.isInteger(value) : typeof value === type
  return fits ? undefined : "a value that is not of its option's type"
}

export const discordEncoding: Encoding<DiscordCommand> = {
  encode({ skill: name, args }, skill) {
    const options = Object.entries(objectOf(args)).map(([field, value]): DiscordOption => {
      const type = optionTypeOf(skill && parametersOf(skill).get(field))
      return {
        name: field,
        type: optionTypes[type],
        value: type === 'string' ? asText(value) : (value as number | boolean),
      }
    })
    // Discord leaves the list out when it is empty.
    return options.length > 0 ? { name, options } : { name }
  },
  cannotCarry: (skill, args) =>
    Object.keys(objectOf(args)).length > maxOptions
      ? 'more than 25 options'
      : cannotFlatten(skill, args, obstacle),
  payload: (command) => commandInteraction(command),
  directMessage: (command) => commandInteraction(command, { directMessage: true }),
  prompt: (value, { command, field }) => ({
    name: command,
    options: [{ name: field, type: optionTypes.string, value }],
  }),
}
