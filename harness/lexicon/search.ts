// What the search makes of a field's name, as lower-case words. These only choose what is tried.
import { concept } from './concept.ts'

export const namesOperation = concept({
  en: /^(?:op|operation|action|(?:sub ?)?command|cmd|method)$/,
  zh: /^(?:操作|动作|命令)(?:类型)?$/,
})

/** The start of `confirm old path`, which must repeat `old path`. */
export const opensRepetition = concept({ en: /^(?:confirm|repeat|verify) /, zh: /^确认 ?/ })

export const namesExcerpt = concept({
  en: /\b(?:old|find|search|pattern|query|match|keywords?|terms?|anchor|section|q)\b/,
  zh: /原文|旧|查找|关键[词字]|搜索/,
})

export const namesSource = concept({ en: /^(?:data|input|code|source)$/, zh: /^(?:数据|输入|代码)$/ })

export const namesOffset = concept({ en: /^(?:offset|skip)$/, zh: /^(?:偏移量?|跳过)$/ })

export const namesCursor = concept({
  en: /^(?:(?:\w+ )?cursor|(?:next |next page |page )token)$/,
  zh: /游标$/,
})

export const namesNextPage = concept({
  en: /^(?!.*(?:prev|start|before)).*(?:next|cursor|token)/i,
  zh: /下一页|游标/,
})

export const namesTotal = concept({ en: /total|count/i, zh: /总|共/ })

export const namesTable = concept({ en: /^tables?(?:.?name)?$/i, zh: /^表名?$/ })

export const namesRecordKey = concept({ en: /^(?:name|title|path)$/i, zh: /^(?:编号|名称|标题)$/ })

/** What stands between the words that a text lists. */
export const choiceSeparator = /\s*[,，、|/]\s*(?:or |and )?| or |或/

export const endsChoices = /之一$/

/** In the key or the text of a parser's answer that holds no call. */
export const speaksOfBadText = concept({
  en: /error|fail|invalid|malformed|refus|reject/i,
  zh: /错误|失败|无效|拒绝/,
})

/** An error that says what is wrong with a file. */
export const blamesFile = concept({
  en: /decod|pars(?:e|ing)|unexpected (?:token|end)|expecting|unterminated|directory|\bzip\b/i,
  zh: /解码|编码|解析|目录/,
})
