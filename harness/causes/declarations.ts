import { relative } from 'node:path'
import type { Location } from '../core/finding.ts'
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
const dispatching = signs(String.raw`(?:\bcase|[nN]ame *===?) *${quoted}`, String.raw`\bdef +${word} *\(`)
const mentioning = signs(quoted, String.raw`^[ \t]*(?:async +)?${word} *[:(]`)

export type Purpose = 'declaration' | 'handler'

/** Finds skills by name in source files. */
export class SourceIndex {
  readonly #root: string
  readonly #texts: Map<string, string>

  constructor(root: string, files: readonly string[]) {
    this.#root = root
    this.#texts = new Map(files.map((file) => [file, sourceText(file, maxSourceBytes)]))
  }

  /** Where nothing declares a name, `anyMention` lets a line that merely holds it do. */
  find(names: ReadonlySet<string>, purpose: Purpose, anyMention: boolean): Map<string, Location> {
    const found = new Map<string, Location>()
    const patterns = purpose === 'handler' ? [...dispatching, ...declaring] : [...declaring, ...dispatching]
    for (const pattern of anyMention ? [...patterns, ...mentioning] : patterns) {
      for (const [file, text] of this.#texts) {
        if (found.size === names.size) return found
        let [line, counted] = [1, 0]
        for (const match of text.matchAll(pattern)) {
          if (!names.has(match[1]!) || found.has(match[1]!)) continue
          const start = match.indices![1]![0]
          line += text.slice(counted, start).split('\n').length - 1
          counted = start
          found.set(match[1]!, { file: relative(this.#root, file), line })
        }
      }
    }
    return found
  }
}
