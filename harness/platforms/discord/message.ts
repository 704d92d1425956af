import type { JsonObject } from '../../core/json.ts'
import { sumOf } from '../../evidence/groups.ts'
import { listOf, objectOf, textOf } from '../../schema/reading/keywords.ts'
import type { Post } from '../conversation.ts'
import { characters, excessOf, refusal, type Measure } from '../limits.ts'
import { componentMeasures, flawInComponents } from './components.ts'

export const maxContentLength = 2000

export function isEmptyMessage(message: JsonObject): boolean {
  const parts = [message.embeds, message.components, message.attachments].flatMap(listOf)
  return textOf(message.content).trim() === '' && parts.length === 0 && !message.poll
}

/** The text of a message and of its components, which is where mentions ping. */
export function contentOf(message: unknown): string[] {
  const { content, components } = objectOf(message)
  return [textOf(content), ...listOf(components).flatMap(contentOf)]
}

function textOfEmbed({ title, description, fields }: JsonObject): string[] {
  const rows = listOf(fields).map(objectOf)
  return [
    textOf(title),
    textOf(description),
    ...rows.map(({ name, value }) => `${textOf(name)}: ${textOf(value)}`),
  ]
}

function lengthsInEmbed({ title, description, fields, footer, author }: JsonObject): Measure[] {
  const length = (text: unknown, limit: number, part: string): Measure => [
    characters(textOf(text).trim()),
    limit,
    `characters in an embed's ${part}`,
  ]
  return [
    length(title, 256, 'title'),
    length(description, 4096, 'description'),
    length(objectOf(footer).text, 2048, 'footer'),
    length(objectOf(author).name, 256, 'author'),
    ...listOf(fields)
      .map(objectOf)
      .flatMap(({ name, value }) => [length(name, 256, 'field name'), length(value, 1024, 'field value')]),
  ]
}

/** What a message has too much of, if anything. */
function excessIn(message: JsonObject): string | undefined {
  const embeds = listOf(message.embeds).map(objectOf)
  const lengths = embeds.flatMap(lengthsInEmbed)
  return excessOf([
    [characters(message.content), maxContentLength, 'characters'],
    [embeds.length, 10, 'embeds'],
    ...embeds.map(({ fields }): Measure => [listOf(fields).length, 25, 'fields in an embed']),
    ...lengths,
    [sumOf(lengths, ([size]) => size), 6000, 'characters in its embeds'],
    ...componentMeasures(message),
  ])
}

/** An answer that is too long for one message is often attached as a file. */
export function postOf(id: string, message: JsonObject, files: string[]): Post {
  const body =
    files.length > 0 ? { attachments: files.map((_, index) => ({ id: index })), ...message } : message
  const written = [...contentOf(body), ...listOf(body.embeds).map(objectOf).flatMap(textOfEmbed)]
  const readable = files.filter((file) => !file.includes('\0'))
  const text = (readable.length > 0 ? readable : written).filter(Boolean).join('\n')
  return {
    id,
    body,
    text,
    ...refusal(isEmptyMessage(body) ? 'is empty' : flawInComponents(body), excessIn(body)),
  }
}
