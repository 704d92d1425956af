// The keys of an envelope around a result or a refusal.
import { anyOf, concept } from './concept.ts'

/** It holds the answer, without saying what that is. */
export const wrapperKey = concept({
  en: /^(?:result|message|output|text|data|content)$/i,
  zh: /^(?:结果|数据)$/,
})

/** It may hold a record, without saying of which kind. */
export const recordKey = anyOf(wrapperKey, /^(?:item|value|record|created|body)$/)

export const messageKey = concept({
  en: /^(?:err(?:or)?_?)?(?:msg|message|info|desc|description|reason|detail)$/i,
  zh: /^(?:消息|信息|原因)$/,
})

/** It holds the library's own words, and no stored text. */
export const ownWordsKey = anyOf(
  wrapperKey,
  /^(?:err(?:or)?_?)?(?:msg|message|reason)$|^(?:error|details?|warning|note|错误|消息|信息|原因)$/,
)

export const explainingKey = concept({
  en: /error|message|msg|reason|detail|code/i,
  zh: /错误|消息|信息|原因/,
})
export const errorNumberKey = /^(?:err(?:or)?_?(?:code|no)|ret_?code)$/i
export const statusKey = concept({ en: /^(?:code|status|status_?code|ret)$/i, zh: /^(?:状态码?|代码)$/ })
export const errorStatus = concept({ en: /^error$/i, zh: /^错误$/ })
export const incidentalKey = /^(?:(?:request|trace)_?id|rid|time(?:stamp)?|ts|path)$/i

/** The columns of a table that may hold a message, in order of preference: a log may have both an error's code and its message. */
export const messageColumns = [
  /^messages?$/,
  /^(?:(?:err(?:or)?[ _-]?)?(?:messages?|msg|text)|(?:错误|报错)?(?:信息|消息|提示))$/,
  /^(?:errors?|错误|报错)$/,
]

/** It says that a list goes on. */
export const continuationKey = /^(?:next|has_?(?:more|next)|more$|after$|cursor$|end_?cursor)/i
