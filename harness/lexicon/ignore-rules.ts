// Parts of an answer that may change though the data has not.
import { wordsOf } from '../evidence/text.ts'

export interface IgnoreRule {
  /** Whether everything under a property of this name is excused. */
  covers(name: string): boolean
  /** The text without the figures that are excused. */
  from(text: string): string
}

const clockReading =
  /\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(?:Z|[+-]\d\d:?\d\d)?|\b\d\d?:\d\d:\d\d(?:\.\d+)?|\b1\d{9}(?:\d{3})?(?:\.\d+)?\b|\b\d+ ?\w+ ago\b|\b\d+ ?ms\b|\bv\d+\b|\d+ ?(?:秒|分钟|小时)前|\d+ ?毫秒/

function rule(words: string, chinese: string): IgnoreRule {
  const name = new RegExp(`\\b(?:${words})\\b|${chinese}`)
  const spaced = words.replaceAll(' ', '[ _]?')
  const figure = new RegExp(
    `${clockReading.source}|\\b(?:${spaced})(?:[ _]?count)?\\W{0,3}\\d+|\\d+ ?(?:${spaced})\\b|(?:${chinese})[次数量号：: ]{0,4}\\d+`,
    'gi',
  )
  const known = new Map<string, boolean>()
  return {
    covers(key) {
      if (!known.has(key)) known.set(key, name.test(wordsOf(key).join(' ')))
      return known.get(key) === true
    },
    from: (text) => (/\d/.test(text) ? text.replace(figure, '') : text),
  }
}

const upkeep =
  'requests?|calls|attempts|errors|failures|rejected|version|revision|rev|etag|updated|modified|elapsed|took|uptime|ttl|expires|cached?|audit|cursor|nonce|trace'

const upkeepInChinese = '请求|调用|版本|更新时间|修改时间|耗时|过期|缓存'

/** Timestamps, versions and counts of calls. */
export const bookkeeping = rule(upkeep, upkeepInChinese)

/** A repeated write may be listed in a record's history. */
export const historyToo = rule(`${upkeep}|history|revisions|versions|writes`, `${upkeepInChinese}|历史`)

/** A read may count itself, and remember what was asked. */
export const readCountsToo = rule(
  `${upkeep}|views?|viewed|reads|(?:read|fetch|open|get|use) count|times|hits?|misses|access(?:es|ed)?|visits|lookups|retrievals|impressions|popularity|last (?!name)\\w+|recent\\w*`,
  `${upkeepInChinese}|浏览|阅读|访问|查看|命中|最近|上次`,
)
