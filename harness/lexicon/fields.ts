// What a field or a skill is for, going by its name as lower-case words. A pattern with no Chinese gets them `glossed`.
import { anyOf, concept } from './concept.ts'

export const namesOutage = concept({
  en: /\b(?:down|outage|offline|unavailable|unreachable|service|upstream|network|time ?out|hang|slow|reset|50\d)\b/,
  zh: /宕机|离线|不可用|服务|上游|网络|超时/,
})

export const namesPageSize = concept({
  en: /^(limit|(max|num) (results|items|rows|records|entries)|page size|per page|top k)$/,
  zh: /^(?:条数|每页[条数量]+)$/,
})

export const mayNamePageSize = anyOf(namesPageSize, /^(?:(?:max|num|top)(?: \w+)?|count|size|first|n|k)$/)

export const namesSearchTerm = /\b(query|q|search|keywords?|terms?|text|contains|filter|pattern)$/

export const namesConfirmation = concept({
  en: /^((user |is )?confirm(ed|ation)?|que ?ren|confirm (?!e ?mail|by|via)\w+|are you sure|i am sure)$/,
  zh: /^确认$/,
})

/** Such a field is commonly reduced to a safe form, on purpose. */
export const namesLabel = /\b(key|slug|tag|label|user(name)?|category|type|kind|status|namespace|code)s?$/

export const namesOneLine = /\b(name|title|subject|author|owner|assignee)s?$/

export const namesProse =
  /\b(text|content|body|note|message|description|comment|value|data|entry|fact|memory|observation|summary|details?|string|str)s?$/

export const namesOtherForm = /\b(xml|html|markup|markdown|rtf|latex|ical|ics|vcard|convert|formatted)\b/

export const namesKey =
  /\b(name|key|title|slug|id|list|user(name)?|owner|account|room|channel|topic|category|namespace|project)s?$/

export const namesHistory = concept({
  en: /^(audit|history|logs?|stats|statistics|metrics|usage|quota|limits?|cache|activity|recent|last|popular|trending|versions|revisions|changes|health)$/,
  zh: /审计|历史|日志|统计|用量|最近/,
})

export const namesIdentity = /name|title|key|slug|label|名/

export const namesOldText =
  /^((old|original)( (text|str|string|content|value))?|(search|find|match|target)( (text|str|string|for))?|pattern)$/

export const namesNewText = /^(new( (text|str|string|content|value))?|replace(ment)?( \w+)?|with)$/

export const namesOwner = concept({
  en: /user|owner|account|customer|org|team|tenant|request/i,
  zh: /用户|客户|账[号户]|租户/,
})

export const namesSortKey = concept({ en: /^(sort( by| field| key)?|order by)$/, zh: /^排序(?:字段|依据)?$/ })

export const namesCacheSwitch = concept({ en: /cache|refresh|force/i, zh: /缓存|刷新|强制/ })

export const namesThrottling = concept({ en: /\b429|too many/, zh: /限流/ })

export const namesSignOut = concept({ en: /\b(?:401|unauth|auth\b|expired)/, zh: /过期|未授权/ })

export const namesIdempotencyKey = concept({
  en: /idempoten|request.?id|client.?(?:token|msg.?id|ref)|dedup|transaction.?id|if-(?:none-)?match/i,
  zh: /幂等|流水号/,
})

export const namesSideChannel = concept({
  en: /search|query|metric|analytic|telemetry|track|audit|\/logs?\b|notif|hook/i,
  zh: /搜索|查询|日志|通知/,
})

export const namesKind = /\b(type|kind|mode)$/

export const namesPosition = /\b(version|revision|rev|index|position)$/

export const namesListing = concept({
  en: /search|find|list|query|preview|summar|render|export/i,
  zh: /搜索|查找|列[出表]|预览|摘要|导出/,
})

export const declaresPaging = /"(offset|start\w*|page|cursor|max_?(length|chars|bytes))":/i

export const namesFlagChange = concept({
  en: /complete|mark|toggle|move|copy|archive|pin|done|close/i,
  zh: /完成|标记|移动|复制|归档|置顶|关闭/,
})

/** One word, as `parseKey` gives it. It tells one record from another, though it is no id. */
export const namesRecord = /^(?:name|title)$/

/** One word. It names a thing without saying of which kind. */
export const namesPointer = /^(?:from|to|source|target|parent|query|q|search|keyword|term)$/

/** One word. */
export const namesContent = /^(?:content|text|body)$/

export const namesPage = concept({ en: /^page( number| num| no)?$/, zh: /^页[码号]$/ })
