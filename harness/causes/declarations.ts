import { relative } from 'node:path'
import type { Location } from '../core/finding.ts'
import { groupBy } from '../evidence/groups.ts'
import { sourceText } from '../system/project-files.ts'

const maxSourceBytes = 8_000_000
const quoted = String.raw`["'\x60]([^"'\x60\n]{1,128})["'\x60]`
const word = String.raw`([\p{L}_$][\p{L}\p{N}_$]*)`
const signs = (...sources: string[]): RegExp[] => sources.map((source) => new RegExp(source, 'gmud'))

/** Where code gives a skill its name, in any language. The surest first. */
const declaring = signs(
  String.raw`\b(?:[nN]ame|id)["']?\s*[:=]\s*${quoted}`,
  String.raw`[tT]ool\w*\(\s*${quoted}`,
  String.raw`^name: *([\w.-]+)\s*$`,
  String.raw`\b(?:def|func|fn|function) +${word} *[(<]`,
  String.raw`${word}["']? *[:=] *\w*[tT]ool\(`,
)
const dispatching = signs(
  String.raw`\b(?:def|func(?: \([^)\n]*\))?|fn|function|async) +_?[hH]andle${word} *\(`,
  String.raw`(?:\bcase|[nN]ame *===?) *${quoted}`,
  String.raw`\bdef +${word} *\(`,
)
const mentioning = signs(quoted, String.raw`^[ \t]*(?:async +)?${word} *[:(]`)
/** Words inside a string, up to its end, an escape or a value that is put in. */
const phrase = /(?<=["'`}]|\\n|%[a-z])[^"'`{}$%\\\n]{4,300}/dg
const keyLength = 4

export type Purpose = 'declaration' | 'handler'

/** `HandleSearchFiles` handles `search_files`. */
const lettersOf = (name: string): string => name.toLowerCase().replace(/[_-]/g, '')

/** Finds skills and messages in source files. */
export class SourceIndex {
  readonly #texts: Map<string, string>
  #phrases: Map<string, [string, Location][]> | undefined

  constructor(root: string, files: readonly string[]) {
    this.#texts = new Map(files.map((file) => [relative(root, file), sourceText(file, maxSourceBytes)]))
  }

  *#matches(pattern: RegExp): Generator<[string, Location]> {
    for (const [file, text] of this.#texts) {
      let [line, lineEnd] = [1, text.indexOf('\n')]
      for (const match of text.matchAll(pattern)) {
        const [start] = match.indices!.at(-1)!
        for (; lineEnd >= 0 && lineEnd < start; line++) lineEnd = text.indexOf('\n', lineEnd + 1)
        yield [match.at(-1)!.trim(), { file, line }]
      }
    }
  }

  /** Where nothing declares a name, `anyMention` lets a line that merely holds it do. */
  find(names: ReadonlySet<string>, purpose: Purpose, anyMention: boolean): Map<string, Location> {
    const found = new Map<string, Location>()
    const byLetters = new Map(Array.from(names, (name) => [lettersOf(name), name]))
    const patterns = purpose === 'handler' ? [...dispatching, ...declaring] : [...declaring, ...dispatching]
    for (const pattern of anyMention ? [...patterns, ...mentioning] : patterns) {
      if (found.size === names.size) break
      for (const [written, location] of this.#matches(pattern)) {
        const name = pattern === dispatching[0] ? byLetters.get(lettersOf(written)) : written
        if (name && names.has(name) && !found.has(name)) found.set(name, location)
      }
    }
    return found
  }

  /** The places of the longest phrase that the text holds. A word or two may as well be a field's name, or a value. */
  #placesOf(text: string): Location[] {
    const phrases = (this.#phrases ??= groupBy(this.#matches(phrase), ([words]) => words.slice(0, keyLength)))
    const held = Array.from({ length: text.length }, (_, at) =>
      (phrases.get(text.slice(at, at + keyLength)) ?? []).filter(
        ([words]) => text.startsWith(words, at) && Buffer.byteLength(words) >= 15 && /[^\w.-]/.test(words),
      ),
    ).flat()
    const longest = Math.max(...held.map(([words]) => words.length))
    return held.filter(([words]) => words.length === longest).map(([, place]) => place)
  }

  /** The line that words a message's start, as what follows is often shared. Of several, the next after `handler`. */
  findMessage(message: string, handler: Location | undefined): Location | undefined {
    const lines = message.slice(0, 300).split('\n')
    const places = lines.map((line) => this.#placesOf(line)).find(({ length }) => length > 0) ?? []
    const next = places.find(({ file, line }) => file === handler?.file && line >= handler.line)
    return next ?? (places.length === 1 ? places[0] : undefined)
  }
}
