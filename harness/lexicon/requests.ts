// What an argument is for in a request to an upstream, going by its name as lower-case words or by its description.
import { anyOf, concept } from './concept.ts'

export const namesPageNumber = concept({ en: /^page(?: (?:number|no|num|index))?$/, zh: /^页[码数]$/ })

export const namesOffset = concept({ en: /^(?:offset|skip|start ?(?:at|index))$/, zh: /^偏移量?$/ })

export const namesPage = anyOf(
  namesPageNumber,
  namesOffset,
  /^(?:(?:start |next )?cursor|(?:next )?page token|游标)$/,
)

export const describesFilter = concept({
  en: /\bfilter|\bonly (?:those|the \w+s|\w+s) (?:with|in|of|that|whose|from|by|for)\b/i,
  zh: /筛选|过滤|[只仅](?:返回|列出|显示|看)/,
})

/** Such a filter leaves a list as it is when nothing matches. */
export const describesExclusion = concept({
  en: /\b(?:exclu|ignor|except|hid|omit|without|leave out|filter(?:ed|s)? out|fields\b|columns\b|properties\b)/i,
  zh: /排除|忽略|隐藏|过滤掉|字段/,
})

/** The caller writes a part of the request itself. */
export const namesRawRequest = concept({
  en: /\b(?:endpoint|route|ur[li]|query string|(?:api|request) path)$/,
  zh: /接口(?:地址|路径)/,
})
