// What a successful answer says about itself.
import { concept } from './concept.ts'

export const admitsFallback = concept({
  en: /cache|stale|fall.?back|offline|last known|degraded|partial|queued|pending|locally|estimate|warning/i,
  zh: /缓存|排队|降级|离线|部分|稍后|本地|估[计算]|警告/,
})

export const saysNone = concept({
  en: /\bno \w+|(?<![\d.])0 (?!m?s\b)\w+|nothing|not found|\bnull\b|\bNone\b/i,
  zh: /没有|暂无|未找到|(?<![\d.])0 ?[条个项]/,
})

/** The label or the key of a piece of advice. */
export const adviceLabel = concept({
  en: /(?:^|[\s_(])(?:hint|note|tip|help|usage|legend|caveat|warning)s?[:：]/i,
  zh: /(?:提示|说明|注意?|备注|帮助)[:：]/,
})

/** A refusal that says how far it got tells the model the truth. */
export const admitsPart = concept({
  en: /\bpartial\w*|\b\d+ of \d+\b|"(?:succeeded|created|added|imported|saved|applied)":\s*(?:[1-9]|\[[^\]])/i,
  zh: /部分|已(?:成功)?[^，。]{0,4} ?[1-9]\d* ?[条个项]|成功 ?[1-9]/,
})

export const saysNotYet = concept({
  en: /\b(would|will|confirm\w*|pending|request\w*|schedul\w+|queued|trash\w*|soft|dry.?run|nothing|no|not|false)\b|\b0\b/i,
  zh: /[将未没]|确认|等待|待|申请|排队|回收站|稍后/,
})

/** The words before a value such as `undefined` that is spoken of, and not missing. */
export const leadsToMention = concept({
  en: /[`'“]\w*$|\b(?:an|not|or|and|returns?|yields?|than|typeof|of|as|be|called|means|versus|vs)\s$|[=!]==?\s$|\b(?:boolean|null|symbol),\s$|\b(?:shows?|says?|prints?|sees?|word|keyword) "$/,
  zh: /(?:返回|表示|称为|视为|显示为|记为|不是|[或和])\s?$/,
})

export const followsMention = concept({
  en: /^(?:[`'”]|[A-Z_]|, (?:null|boolean|object)\b| (?:behaviou?rs?|variables?|references?|symbols?|methods?|terms?|values?|is|means|if|when|or|and|for)\b)/,
  zh: /^\s?(?:表示|代表|是|行为|变量|值|[或和])/,
})

/** The words before an error that is only brought up, as in a help page or a commit message. */
export const bringsUpError = concept({
  en: /\b(?:if|when)\b[^.:\n]{0,40}\b(?:sees?|shows?|says?|prints?|gets?) ["“'`]?(?:\w+: )?$|^(?:fix(?:e[sd])?(?:\(\w+\))?:?|avoids?|prevents?) (?:an? |the )?["“'`]?(?:\w+Error: )?$/i,
  zh: /(?:(?:如果?|若|当)[^。：\n]{0,20}(?:看到|显示|出现|提示|遇到)|^(?:修复了?|避免|防止)：?) ?["“'`「]?(?:\w+: )?$/,
})

export const admitsCut = concept({
  en: /…|\.\.\.|truncat|preview|snippet|excerpt|summar|shorten|\bmore\b|\bnext\b|omitted|\bfirst \d|\b(up to|at most|max\w*|limit\w*)\b.{0,20}\d/i,
  zh: /截断|截取|预览|摘要|片段|省略|更多|下一页|(?:前|最多|最长|上限|不超过)[^。]{0,6}\d/,
})

/** `level: 'error'` asks for a message that reads like a failure. */
export const asksForFailure = concept({
  en: /:"(?:error|fail(?:ed|ure)?|fatal|critical|warn(?:ing)?|exception)"|"(?:code|status\w*)":[45]\d\d\b/i,
  zh: /:"(?:错误|失败|警告|异常)"/,
})

/** As in "Order undefined was not found". After most small words, "undefined" is meant. */
export const placeholderInMessage =
  /\[object Object\]|(?<!\b(?:is|are|was|be|an|or|not|of|got|[Rr]eceived|found|returned|type)["\\]*:? ["'\\]*|(?:是|为|收到|返回|得到)：? ?)\bundefined(?=$|[.,!"'\\)。，！）]| ?(?:不存在|未找到|无效)| (?:was|does|not|could|has)\b)/

export const endsInCopula = concept({ en: /\b(?:is|are|was|remains|left)\s$/, zh: /(?:是|为|属于)\s?$/ })

export const speaksOfCode = concept({ en: /python|default|return/i, zh: /默认|返回/ })

export const openStatus = concept({
  en: /^(open|todo|pending|new)$/i,
  zh: /^(?:待办|待处理|未完成|新建|打开)$/,
})

export const openOrActiveStatus = concept({
  en: /^(open|todo|pending|new|active)$/i,
  zh: /^(?:待办|待处理|未完成|新建|打开|进行中|有效|已预[订约])$/,
})

export const saysDone = concept({ en: /^(?:ok|done|success\w*)$/, zh: /已|成功/ })

/** The tally of a batch, as in "2 created, 1 failed". */
export const countsFailures = concept({
  en: /\b\d+ \w+(?: \w+)?, (?:and )?\d+ failed\b|\bfailed"?: ?\d/i,
  zh: /失败\s?[:：]?\s?\d+ ?[条个项]|\d+ ?[条个项]失败/,
})
