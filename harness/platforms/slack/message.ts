import { isObject, parseJson, type JsonObject } from '../../core/json.ts'
import { listOf, objectOf, textOf } from '../../schema/reading/keywords.ts'
import type { Post } from '../conversation.ts'
import { characters, excessOf, type Measure } from '../limits.ts'

export const maxSectionLength = 3000

/** An entity, a mention or a link. */
export const markup = /&(?:amp|lt|gt);|<(?:[@#!]|https?:|mailto:)[^<>]*>?/

const entityOf: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' }
const characterOf: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' }
const markupOrControl = new RegExp(`${markup.source}|[&<>]`, 'g')

/** Text as Slack stores a message: with "&", "<" and ">" as entities, except in markup. */
export function escaped(text: string): string {
  return text.replace(markupOrControl, (found) => entityOf[found] ?? found)
}

/** A piece of a message. Slack reads mentions and entities in all but `plain_text`. */
interface Passage {
  text: string
  plain: boolean
}

function passagesIn(node: unknown): Passage[] {
  if (Array.isArray(node)) return node.flatMap(passagesIn)
  if (!isObject(node)) return []
  if (typeof node.text === 'string')
    return [{ text: node.text, plain: node.type === 'plain_text' || node.type === 'text' }]
  return [node.text, node.fields, node.elements, node.blocks].flatMap(passagesIn)
}

/** The Web API takes lists as JSON text in a form. */
const listIn = (value: unknown): unknown[] => listOf(typeof value === 'string' ? parseJson(value) : value)

/** What a reader sees. Beside blocks, `text` is only the notification. */
export function passagesOf(message: JsonObject): Passage[] {
  const blocks = passagesIn(listIn(message.blocks))
  const text = textOf(message.text ?? message.markdown_text)
  return [
    ...(blocks.length > 0 ? blocks : [{ text, plain: false }]),
    ...passagesIn(listIn(message.attachments)),
  ]
}

function measuresOf({ type, text, fields }: JsonObject): Measure[] {
  const length = (holder: unknown): number => characters(objectOf(holder).text)
  if (type === 'header') return [[length(text), 150, 'characters in a header']]
  if (type === 'markdown') return [[characters(text), 12_000, 'characters in a markdown block']]
  if (type !== 'section') return []
  return [
    [length(text), maxSectionLength, 'characters in a section'],
    [listOf(fields).length, 10, 'fields in a section'],
    ...listOf(fields).map((field): Measure => [length(field), 2000, "characters in a section's field"]),
  ]
}

export function postOf(id: string, body: JsonObject): Post {
  const read = ({ text, plain }: Passage): string =>
    plain ? text : text.replace(/&(?:amp|lt|gt);/g, (entity) => characterOf[entity]!)
  const blocks = listIn(body.blocks).map(objectOf)
  return {
    id,
    body,
    text: passagesOf(body).map(read).filter(Boolean).join('\n'),
    rejection: excessOf([[blocks.length, 50, 'blocks'], ...blocks.flatMap(measuresOf)]),
  }
}
