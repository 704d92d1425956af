import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { isObject } from '../core/json.ts'
import { isOpaque } from '../secrets/shapes.ts'
import { isUrl } from '../system/target.ts'

/** Stands in a report for a value that the user gave. Any of them may be a credential. */
export const notStored = '[given]'

const commandKeys = new Set(['command', 'start', 'deploy', 'revert', 'build', 'setup'])
/** The word after these names a program, as in `npx -y server` or `python -m server`. */
const launchers = /(?:^|\/)(?:npx|bunx|uvx|pipx|uv|npm|pnpm|yarn|go|cargo|deno|bun|dlx|exec|run|-m|-y|--yes)$/

const isWords = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((word) => typeof word === 'string')

/** A word that cannot be a credential: the name of an option, a placeholder, or a path that exists. */
export function isOpenWord(word: string, folder: string): boolean {
  const isOption = /^(?:-\w|--[a-z][a-z\d-]*|--)$/.test(word) && !isOpaque(word)
  return isOption || /^\{[\w:-]+\}[\w./-]*$/.test(word) || existsSync(resolve(folder, word))
}

/** A command with its program, options and files, and without its values. */
export function shownWords(words: readonly string[], folder: string): string[] {
  return words.map((word, at) => {
    const isProgram = (at === 0 || launchers.test(words[at - 1] ?? '')) && /^[\w@./][\w@./-]*$/.test(word)
    if (isProgram || isOpenWord(word, folder)) return word
    const [, name, value = ''] = /^(--[a-z][a-z\d-]*=|[A-Z][A-Z_]*=(?=[^=]))(.*)$/s.exec(word) ?? []
    return name ? name + (isOpenWord(value, folder) ? value : notStored) : notStored
  })
}

/** A URL without its user and the values of its query. */
export function shownTarget(target: string): string {
  return isUrl(target)
    ? target.replace(/(?<=^\w+:\/\/)[^/]*(?=@)/, notStored).replace(/(?<=[?&][^=&]*=)[^&]+/g, notStored)
    : target
}

export function* commandsIn(part: unknown, key = ''): Generator<string[]> {
  if (commandKeys.has(key) && isWords(part)) yield part
  else if (Array.isArray(part) || isObject(part))
    for (const [inner, value] of Object.entries(part)) yield* commandsIn(value, inner)
}

/** Settings with the names of their variables and headers, and none of their values. */
export function withoutGivenValues(part: unknown, folder: string, key = ''): unknown {
  if (key === 'target' && typeof part === 'string') return shownTarget(part)
  if (commandKeys.has(key) && isWords(part)) return shownWords(part, folder)
  if (key === 'env' && isWords(part)) return part.map((entry) => entry.replace(/=.*/s, `=${notStored}`))
  if (Array.isArray(part)) return part.map((item) => withoutGivenValues(item, folder))
  if (!isObject(part) || key === 'args') return part
  const holdsValues = key === 'env' || key === 'headers'
  const inside = typeof part.cwd === 'string' ? resolve(folder, part.cwd) : folder
  return Object.fromEntries(
    Object.entries(part).map(([name, value]) => [
      name,
      holdsValues ? notStored : withoutGivenValues(value, inside, name),
    ]),
  )
}
