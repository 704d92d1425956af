// What a field or a skill is for, going by its name as lower-case words.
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

export const namesSearchTerm = concept({
  en: /\b(query|q|search|keywords?|terms?|text|contains|filter|pattern)$/,
  zh: /关键[词字]|搜索词|查询/,
})

export const namesConfirmation = concept({
  en: /^((user |is )?confirm(ed|ation)?|que ?ren|confirm (?!e ?mail|by|via)\w+|are you sure|i am sure)$/,
  zh: /^确认$/,
})

/** Such a field is commonly reduced to a safe form, on purpose. */
export const namesLabel = concept({
  en: /\b(key|slug|tag|label|user(name)?|category|type|kind|status|namespace|code)s?$/,
  zh: /(?:键|标签|用户名?|分类|类[型别]|状态|代码)$/,
})

export const namesOneLine = concept({
  en: /\b(name|title|subject|author|owner|assignee)s?$/,
  zh: /(?:名称|姓名|标题|主题|作者)$/,
})

export const namesProse = concept({
  en: /\b(text|content|body|note|message|description|comment|value|data|entry|fact|memory|observation|summary|details?|string|str)s?$/,
  zh: /(?:内容|正文|文本|备注|消息|描述|评论|摘要)$/,
})

export const namesOtherForm = concept({
  en: /\b(xml|html|markup|markdown|rtf|latex|ical|ics|vcard|convert|formatted)\b/,
  zh: /转换|格式化/,
})

export const namesKey = concept({
  en: /\b(name|key|title|slug|id|list|user(name)?|owner|account|room|channel|topic|category|namespace|project)s?$/,
  zh: /(?:名称?|标题|编号|用户|账号|分类|项目)$/,
})

export const namesHistory = concept({
  en: /^(audit|history|logs?|stats|statistics|metrics|usage|quota|limits?|cache|activity|recent|last|popular|trending|versions|revisions|changes|health)$/,
  zh: /审计|历史|日志|统计|用量|最近/,
})
