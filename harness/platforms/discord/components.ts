// The rules of a message's components, after Discord's component reference.
import type { JsonObject } from '../../core/json.ts'
import { sumOf } from '../../evidence/groups.ts'
import { listOf, objectOf, textOf } from '../../schema/reading/keywords.ts'
import { characters, type Measure } from '../limits.ts'

export const componentsV2 = 1 << 15

const types = { actionRow: 1, button: 2, section: 9, textDisplay: 10 }

const isV2 = (message: JsonObject): boolean => (Number(message.flags) & componentsV2) !== 0

function componentsIn({ components, accessory }: JsonObject): JsonObject[] {
  return [...listOf(components), ...(accessory ? [accessory] : [])]
    .map(objectOf)
    .flatMap((component) => [component, ...componentsIn(component)])
}

function measuresOf({ type, components, label, custom_id: id, options }: JsonObject): Measure[] {
  return [
    [type === types.actionRow ? listOf(components).length : 0, 5, 'buttons in a row'],
    [type === types.section ? listOf(components).length : 0, 3, 'texts in a section'],
    [type === types.button ? characters(label) : 0, 80, "characters in a button's label"],
    [characters(id), 100, 'characters in a custom_id'],
    [listOf(options).length, 25, 'options in a menu'],
    ...listOf(options).map((option): Measure => [
      characters(objectOf(option).label),
      100,
      "characters in an option's label",
    ]),
  ]
}

export function componentMeasures(message: JsonObject): Measure[] {
  const all = componentsIn(message)
  const text = sumOf(all, ({ content }) => characters(content))
  return [
    isV2(message)
      ? [all.length, 40, 'components']
      : [listOf(message.components).length, 5, 'rows of components'],
    [text, 4000, 'characters in its components'],
    ...all.flatMap(measuresOf),
  ]
}

/** Completes "The message …". */
export function flawInComponents(message: JsonObject): string | undefined {
  const all = componentsIn(message)
  const ids = all.flatMap(({ custom_id: id }) => id ?? [])
  if (new Set(ids).size < ids.length) return 'has two components with one custom_id'
  if (all.some(({ type, content }) => type === types.textDisplay && textOf(content) === ''))
    return 'has a text display with no content'
  if (isV2(message))
    return message.content || listOf(message.embeds).length > 0 || message.poll
      ? 'has content, embeds or a poll beside the flag IS_COMPONENTS_V2'
      : undefined
  return listOf(message.components).some((component) => objectOf(component).type !== types.actionRow)
    ? 'has a component outside an action row, without the flag IS_COMPONENTS_V2'
    : undefined
}
