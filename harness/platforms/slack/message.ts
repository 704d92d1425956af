import { isObject, parseJson, type JsonObject } from '../../core/json.ts'
import { listOf, objectOf, textOf } from '../../schema/reading/keywords.ts'
import type { Post } from '../conversation.ts'
import { characters, excessOf, refusal, type Measure } from '../limits.ts'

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
interface TextPiece {
  text: string
  plain: boolean
}

function passagesIn(node: unknown): TextPiece[] {
  if (Array.isArray(node)) return node.flatMap(passagesIn)
  if (!isObject(node)) return []
  if (typeof node.text === 'string')
    return [{ text: node.text, plain: node.type === 'plain_text' || node.type === 'text' }]
  return [node.text, node.fields, node.elements, node.blocks].flatMap(passagesIn)
}

/** The Web API takes lists and objects as JSON text in a form. */
export const decoded = (value: unknown): unknown => (typeof value === 'string' ? parseJson(value) : value)
export const listIn = (value: unknown): unknown[] => listOf(decoded(value))

/** What a reader sees. Beside blocks, `text` is only the notification. */
export function passagesOf(message: JsonObject): TextPiece[] {
  const blocks = passagesIn(listIn(message.blocks))
  const text = textOf(message.text ?? message.markdown_text)
  return [
    ...(blocks.length > 0 ? blocks : [{ text, plain: false }]),
    ...passagesIn(listIn(message.attachments)),
  ]
}

function measuresOf({ type, text, fields, elements, rows }: JsonObject): Measure[] {
  const length = (holder: unknown): number => characters(objectOf(holder).text)
  if (type === 'header') return [[length(text), 150, 'characters in a header']]
  if (type === 'markdown') return [[characters(text), 12_000, 'characters in a markdown block']]
  if (type === 'table') return [[listOf(rows).length, 100, 'rows in a table']]
  if (type === 'actions') return [[listOf(elements).length, 25, 'elements in an actions block']]
  if (type === 'context')
    return [
      [listOf(elements).length, 10, 'elements in a context block'],
      ...listOf(elements).map((element): Measure => [
        length(element),
        3000,
        "characters in a context's text",
      ]),
    ]
  if (type !== 'section') return []
  return [
    [length(text), maxSectionLength, 'characters in a section'],
    [listOf(fields).length, 10, 'fields in a section'],
    ...listOf(fields).map((field): Measure => [length(field), 2000, "characters in a section's field"]),
  ]
}

/** Completes "The message …". */
function flawIn({ type, text, fields, elements }: JsonObject): string | undefined {
  const texts = [...(text == null ? [] : [text]), ...listOf(fields)]
  if (type === 'section' || type === 'header') {
    if (texts.some((holder) => !isObject(holder))) return `has a ${type} whose text is no text object`
    if (texts.length === 0 || texts.some((holder) => !objectOf(holder).text))
      return `has a ${type} with no text`
    if (type === 'header' && objectOf(text).type !== 'plain_text') return 'has a header that is no plain_text'
  }
  if (type !== 'context' && type !== 'actions') return undefined
  const isBlank = listOf(elements).length === 0 || listOf(elements).some((one) => objectOf(one).text === '')
  return isBlank ? `has an empty ${type} block` : undefined
}

function textIn(body: JsonObject): string {
  const read = ({ text, plain }: TextPiece): string =>
    plain ? text : text.replace(/&(?:amp|lt|gt);/g, (entity) => characterOf[entity]!)
  return passagesOf(body).map(read).filter(Boolean).join('\n')
}

function refusalOf(
  body: JsonObject,
  maxBlocks: number,
  flaw?: string,
): Pick<Post, 'rejection' | 'isTooLong'> {
  const blocks = listIn(body.blocks).map(objectOf)
  const excess = excessOf([
    [blocks.length, maxBlocks, 'blocks'],
    [characters(body.markdown_text), 12_000, 'characters of markdown_text'],
    ...blocks.flatMap(measuresOf),
  ])
  return refusal(flaw ?? blocks.map(flawIn).find(Boolean), excess)
}

export function postOf(id: string, body: JsonObject): Post {
  const text = textIn(body)
  const isEmpty = text === '' && [body.blocks, body.attachments].flatMap(listIn).length === 0
  return { id, body, text, ...refusalOf(body, 50, isEmpty ? 'is empty' : undefined) }
}

export function viewPost(id: string, view: JsonObject): Post {
  const body = { blocks: view.blocks }
  return { id, body, text: textIn(body), ...refusalOf(body, 100) }
}

/** A streamed message, once this piece is added to it. Blocks that end it, such as buttons for feedback, are no answer. */
export function streamedPost(id: string, piece: JsonObject, soFar: Post | undefined): Post {
  const chunks = listIn(piece.chunks).map(objectOf)
  const written = chunks.flatMap(({ type, text }) => (type === 'markdown_text' ? [text] : []))
  const added = [piece.markdown_text, ...written].map(textOf).join('')
  const blocks = [...listIn(piece.blocks), ...chunks.flatMap((chunk) => listOf(chunk.blocks))]
  const body = { markdown_text: textOf(soFar?.body.markdown_text) + added, streamed: true }
  const text = textIn(body) || textIn({ blocks }) || (soFar?.text ?? '')
  return { id, body, text, ...refusalOf({ markdown_text: piece.markdown_text, blocks }, 50) }
}
