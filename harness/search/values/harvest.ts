import { basename, extname, relative } from 'node:path'
import { forEachLeaf, isObject, placeOf, type Path } from '../../core/json.ts'
import { recordKey } from '../../lexicon/keys.ts'
import { choiceSeparator, endsChoices } from '../../lexicon/search.ts'
import { succeeded } from '../../oracle/classifier.ts'
import { contentOf } from '../../sequence/index.ts'
import type { Entry, Token } from '../types.ts'

type Found = Pick<Token, 'key' | 'value'>

const maxText = 3000
const maxTokens = 80
const maxValueLength = 200

const labelled = /^[\s>*#•-]*\**([\p{L}][\p{L} _-]{0,24})\**\s?[:：=]\**\s*[`"']?(.{1,100}?)[`"',]?\s*$/gmu
const quoted =
  /(?<![a-z\d])(?:"([^"\n]{1,80})"|'([^'\n]{1,80})'|`([^`\n]{1,80})`)(?![a-z\d])|[“「‘《]([^”」’》\n]{1,80})[”」’》]/gi
const idLike = /(?<![\w./-])(?=[\w./-]*(?:\d|zq|\w[_./]\w))\/?\w(?:[\w./-]*\w)?/g
const listItem = /^\s*(?:[-*•]|\d+[.)、]|\[\w+\])\s+\**([^\n*:：(]{1,60}?)\**\s*(?:$|[:：(]| [-—] )/gm
const item = String.raw`['"\x60]?[\p{L}\p{N}_.+-]{1,40}['"\x60]?`
const enumeration = new RegExp(`${item}(?:(?:${choiceSeparator.source})${item})+`, 'gu')

/** The words that a text lists, as in "use add, remove or list". */
export function choicesIn(text: string): string[] {
  const start = text.slice(0, maxText).replaceAll('\\"', '"')
  const lists = Array.from(start.matchAll(enumeration), ([list]) => list)
  const separators = (list: string): number => list.split(/[,、|/]/).length
  const listed = lists
    .sort((one, other) => separators(other) - separators(one))
    .flatMap((list) =>
      list
        .split(choiceSeparator)
        .map((word) => word.replace(/^['"`]|\.?['"`]?\.?$/g, '').replace(endsChoices, '')),
    )
  const inQuotes = [...start.matchAll(quoted)].map((match) => match.slice(1).find(Boolean)!)
  const bullets = [...start.matchAll(listItem)].map(([, word]) => word!)
  return [...new Set([...inQuotes, ...listed, ...bullets])]
    .filter((word) => word !== '' && word.split(' ').length <= 3)
    .slice(0, maxTokens)
}

function* inProse(whole: string): Generator<Found> {
  const text = whole.slice(0, maxText)
  const wordBefore = (at: number): string =>
    /([a-z_]+|\p{Lo}{1,4})[^\p{L}\p{N}\n]*$/iu.exec(text.slice(Math.max(0, at - 24), at))?.[1] ?? ''
  const labels = [...text.matchAll(labelled)].map(([, key, value]) => ({ key: key!, value: value! }))
  yield* labels
  for (const { 0: value, index } of text.matchAll(idLike)) {
    if (
      /^\d{4}-\d\d-|^\d+\.\d+$/.test(value) ||
      (text[index - 1] === ':' && /\d/.test(text[index - 2] ?? ''))
    )
      continue
    if (/^\d+$/.test(value) && labels.some((label) => label.value === value)) continue
    const kind = /^\/|\/.*\./.test(value) ? 'path' : value.includes('zq') ? 'name' : 'id'
    yield { key: `${wordBefore(index)} ${kind}`, value }
  }
  for (const value of choicesIn(text)) yield { key: `${wordBefore(text.indexOf(value))} name`, value }
}

function keyAt(path: Path): string {
  const [last = '', before = ''] = path.filter((step) => typeof step === 'string').reverse()
  // A bare `id` is that of whatever holds it, unless that is only a wrapper.
  return /^(?:id|name|title|key)$/i.test(last) && !recordKey.test(before) ? `${before} ${last}` : last
}

/** The items at the ends of each list, since new records come first or last. */
function* inData(value: unknown, path: Path = []): Generator<Found> {
  if (path.length > 6) return
  if (Array.isArray(value)) {
    for (const at of new Set([value.length - 1, 0, value.length - 2, 1]))
      if (at in value) yield* inData(value[at], [...path, at])
  } else if (isObject(value)) {
    for (const key of Object.keys(value).slice(0, 40)) {
      const isData = /\d|zq/.test(key)
      if (isData) yield { key: `${keyAt(path)} id`, value: key }
      yield* inData(value[key], isData ? [...path, 0] : [...path, key])
    }
  } else if (typeof value === 'number') yield { key: keyAt(path), value }
  else if (typeof value === 'string' && value !== '') {
    const isSentence = /\n|(?:\s\S+){4}|[，。：]/.test(value) || (path.length === 0 && /\s/.test(value))
    if (value.length <= maxValueLength && !isSentence) yield { key: keyAt(path) || 'id', value }
    if (path.length <= 2 && /\s|\p{Lo}/u.test(value)) yield* inProse(value)
  }
}

function distinct(found: Iterable<Found>, rest: Omit<Token, 'key' | 'value'>): Token[] {
  const tokens = new Map<string, Token>()
  for (const { key, value } of found) {
    if (tokens.size >= maxTokens) break
    tokens.set(`${key} ${value}`, { key: key.trim(), value, ...rest })
  }
  return [...tokens.values()]
}

/** The values in a call's answer or refusal, prose included, and in the arguments that it accepted. */
export function tokensOf(entry: Entry): Token[] {
  const { outcome, args, links } = entry
  const given: Token[] = []
  forEachLeaf(args, (value, path) => {
    if ((typeof value !== 'string' && typeof value !== 'number') || value === '') return
    const linked = links.find(
      ({ at, token }) => placeOf(at) === placeOf(path) && String(token.value) === String(value),
    )
    const inherits = linked && (linked.token.inherits ?? linked.token)
    given.push({ key: keyAt(path), value, origin: 'argument', entry, inherits })
  })
  const shown = inData(contentOf(outcome))
  if (!succeeded(outcome))
    return distinct(shown, { origin: 'refusal', entry }).filter(
      ({ value }) =>
        !given.some((sent) => String(sent.value).includes(String(value)) || String(value).includes(' ')),
    )
  const short = given.filter(
    ({ value }) => String(value).length <= maxValueLength && !String(value).includes('\n'),
  )
  const documents = given.filter(({ value }) => String(value).includes('\n')).slice(0, 2)
  return [
    ...distinct(shown, { origin: 'answer', entry }),
    ...short.slice(0, maxTokens / 2),
    ...documents.flatMap(({ value }) => tokensOfContent(String(value), entry)),
  ]
}

/** The ways in which a call may name a file. The folder says what it is, as with `refs/heads/main`. */
export function tokensOfPath(path: string, scratch: string, isFolder: boolean, entry?: Entry): Token[] {
  const inside = relative(scratch, path)
  const kind = isFolder ? 'directory' : 'file'
  const holder = inside.includes('refs/heads/') ? 'branch' : (inside.split('/').at(-2) ?? kind)
  const found = [
    { key: `${kind} path`, value: path },
    ...(inside.startsWith('..') ? [] : [{ key: `${kind} path`, value: inside }]),
    { key: `${kind} name`, value: basename(path) },
    { key: `${holder.includes('zq') ? kind : holder} name`, value: basename(path, extname(path)) },
  ]
  if (inside.startsWith('.git') && (holder !== 'branch' || isFolder)) return []
  const isHidden = /(?:^|\/)\./.test(inside)
  return distinct(isHidden ? found.slice(-1) : found, { origin: 'file', entry }).filter(
    ({ value }) => value !== '',
  )
}

/** What an edit or a search could name in a document: its lines, words, headings and columns. */
export function tokensOfContent(text: string, entry?: Entry): Token[] {
  const lines = text
    .slice(0, maxText)
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '')
  const header = /^[\w ]+(?:,[\w ]+)+$/.test(lines[0] ?? '') ? lines[0]!.split(',') : []
  const repeated = lines.find((line, at) => lines.indexOf(line) < at)
  const pair = lines.slice(1, 3)
  const found = [
    ...header.map((value) => ({ key: 'column', value })),
    ...lines
      .flatMap((line) => /^#+ (.+)/.exec(line)?.slice(1) ?? [])
      .map((value) => ({ key: 'heading', value })),
    ...[lines.at(-1)?.trim(), repeated, pair.join('\n'), pair.map((line) => `  ${line.trim()}`).join('\n')]
      .concat(text.match(/zq\w+/)?.[0], lines[0], text.match(/[a-z]{5,}/i)?.[0])
      .flatMap((value) => (value ? { key: 'excerpt', value } : [])),
  ]
  return distinct(found, { origin: 'content', entry })
}
