/** How each language puts one idea. English and Chinese are both required, so neither falls behind. */
interface Wordings {
  /** Its flags hold for all. */
  en: RegExp
  zh: RegExp
  other?: RegExp
}

export function concept({ en, zh, other }: Wordings): RegExp {
  return anyOf(en, zh, ...(other ? [other] : []))
}

/** One pattern from several, with the flags of the first. */
export function anyOf(first: RegExp, ...others: RegExp[]): RegExp {
  return new RegExp([first, ...others].map(({ source }) => source).join('|'), first.flags)
}

export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/))
}
