/** At most `length` characters, with the number left out. Never splits a surrogate pair. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text
  const kept = text.slice(0, length).replace(/[\ud800-\udbff]$/, '')
  return `${kept}… (${text.length - kept.length} more characters)`
}

/** A value as short JSON, for a message. */
export function preview(value: unknown, length = 80): string {
  return clip(JSON.stringify(value) ?? 'nothing', length)
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`
}

/** The lower-case words of a name in any style: `getHTTPStatus` gives get, http, status. */
export function wordsOf(name: string): string[] {
  return (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+|\d+/gu) ?? []).map((word) =>
    word.toLowerCase(),
  )
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
}

/** A message with its numbers and quoted values taken out, so that its repeats can be counted as one. */
export function templateOf(message: string): string {
  return message.slice(0, 300).replace(/\d+/g, '0').replace(/'[^']*'/g, "''")
}
