// How an answer tells of a failure, and of which kind.
import { anyOf, concept } from './concept.ts'

export const notFound = concept({
  en: /not(?: be)?.?found(?!": ?(?:\[\]|0|false|null))|\bno such\b|(?:does ?n[o']t|not) exist|(?:could ?n[o']t|cannot|can't|unable to) find|\bno \w+(?: \w+)? (?:found|with|named|matches|has)\b/i,
  zh: /不存在|[找查]不到|[未没]有?[找查]到|查无/,
  other:
    /見つかり|存在しません|찾을 수 없|no (?:se )?encontr|no existe|não encontr|introuvable|n'existe pas|nicht gefunden|non trovat|не найден/,
})

/** The call was understood, and a record is missing or in the way. */
export const aboutRecord = anyOf(
  notFound,
  concept({ en: /already (?:exists|taken|in use)/, zh: /已经?存在|已被(?:占用|使用)/ }),
)

/** Waiting cures it, which it does not for a quota. */
export const rateLimited = concept({
  en: /\brate[ -]?limit|rate_limit(?:ed|_(?:exceeded|error|reached))|\btoo many (?:requests|calls)|\bthrottl|\bslow down\b|\b(?:calls|requests) (?:a|per) (?:second|minute)|\bHTTP 429\b/i,
  zh: /[太过于]频繁|(?:请求|调用|操作|访问)(?:过于|太)?(?:频繁|过多|太多|过快|太快)|限流|频率(?:限制|超|过)|速率限制|每(?:秒|分钟)[^。，]{0,8}次/,
})

export const outOfQuota = concept({ en: /\bquota\b/i, zh: /配额|额度/ })

export const signedOut = concept({
  en: /\b(?:token|credentials?|key|login)\b[^.\n]{0,40}\b(?:expired|revoked)\b|\bexpired (?:\w+ )?(?:token|credentials)|\bunauthori[sz]ed\b|\bnot authenticated\b/i,
  zh: /(?:token|令牌|凭[证据]|密钥|登录)[^。\n]{0,12}(?:过期|失效|吊销)|未(?:授权|登录|认证)/,
})

/** The library asks for patience, which says nothing about its data. */
export const busy = anyOf(
  rateLimited,
  outOfQuota,
  concept({
    en: /\b(?:busy|conflict\w*|contention|concurrent\w*|locked|in progress|too many|cool.?down|429)\b/,
    zh: /繁忙|正忙|频繁|冲突|并发|锁定|正在处理/,
  }),
)

/** Anywhere in a text. It tells only beside an answer that lacks it. */
export const soundsFailed = concept({
  en: /\berror\b|\bfail(?:ed|ure)|unavailable|unauthori[sz]ed|too many requests|timed out|could ?n[o']t|unable to|went wrong|try again/i,
  zh: /错误|出错|失败|异常|不可用|超时|无法|未能|重试|再试/,
})

export const soundsDeclined = anyOf(
  soundsFailed,
  busy,
  notFound,
  concept({
    en: /\b(?:retry|fails?|cannot|unable|not (?:saved|stored)|rejected|denied|already|duplicate|full|limit)\b/,
    zh: /不能|未保存|拒绝|已经?存在|重复|已满|上限/,
  }),
)

export const soundsInvalid = anyOf(
  soundsFailed,
  concept({
    en: /\binvalid|\bmust\b|\brequired\b|\bmissing\b|\bexpected\b|\bbad\b/,
    zh: /无效|非法|不合法|不正确|有误|必须|必填|缺少|不能|不得/,
  }),
)

export const failedStatus = concept({ en: /^(?:error|fail(?:ed|ure)?)$/i, zh: /^(?:错误|失败|出错|异常)$/ })

/** The start of a text that can only be a failure. */
export const opensAsFailure = concept({
  en: new RegExp(
    `^\\s*(?:${
      anyOf(
        /❌|\[error\]|\[?(?:\w*Error|\w*Exception|Failure|Fatal)\]?\s?[:：-]\s/,
        /Error (?:\w+ing|while|in|during|from|code|\d{3})\b/,
        /(?:An? )?(?:unexpected |internal |unknown )?error (?:has )?occurred/,
        /(?!Last|No|Previous|Common|Top)\w+ error: (?=[a-z]+ )|(?:\w+ ){0,2}failed[:.]/,
        /(?:Sorry|Oops)\b[^\n]{0,60}\b(?:failed|error|went wrong)|Something went wrong|Internal (?:server )?error/,
        /Traceback \(most|Unknown (?:tool|skill|function)\b/,
        // "Failed to impress" may be a review. A handler names what a program does, or gives a reason after a colon.
        /Failed to (?:[^\n:]{0,90}:\s|(?:get|fetch|retrieve|load|read|list|find|search|query|look|open|connect|parse|process|execute|run|create|add|save|store|write|update|delete|remove|send|set|convert|calculate|compute|generate|download|upload|export|import|access|initiali[sz]e)\b)/,
      ).source
    })`,
    'i',
  ),
  zh: /^\s*(?:(?!上次|最近|常见|没有|[无未])[\u4e00-\u9fff]{0,8}(?:错误|失败|出错了?|异常)\s?(?:[:：，。！]|$)|[[【](?:错误|失败)[\]】]|(?:抱歉|对不起)[^\n]{0,30}(?:失败|错误|出错)|未知的?(?:工具|技能|函数))/,
  other: /^\s*(?:エラー|Fehler|Erreur)\s?[:：]/,
})

export const mayOpenAsFailure = concept({
  en: /^\s*(?:⚠|(?:Failed to|Invalid|Missing|Cannot|Can't|Could not|Couldn't|Unable to|Unsupported|Unauthori[sz]ed|Forbidden|Access denied|Permission denied)\b)/,
  zh: /^\s*(?:无效|缺少|无法|未能|不能|不支持|未授权|禁止|权限不足|没有权限|拒绝访问)/,
})

/** Within its first few words, or as the value of a status. */
export const hintsAtFailure = concept({
  en: /^\W*(?:\w+\W+){0,3}(?:invalid|cannot|could not|error)\b(?!")|"(?:result|status)": ?"(?:error|failed)"/i,
  zh: /^[^。，\n"]{0,8}(?:无效|无法|不能|错误|失败)/,
})

/** It blames what the library runs on, and not the data or the request. */
export const blamesResources = concept({
  en: /pool|connection|socket|handles|worker|semaphore|database|\bdb\b|busy|overload|unavailable|timed? ?out|internal|out of memory|econn|emfile|eagain/i,
  zh: /连接|句柄|线程|数据库|繁忙|过载|不可用|超时|内部|内存/,
})

export const saysMissing = concept({
  en: /missing|required|provide|given|suppl(?:y|ied)|specif(?:y|ied)|received undefined/i,
  zh: /缺少|缺失|必填|必须提供|请提供|未提供/,
})

export const saysEmpty = concept({
  en: /(?:cannot|can't|must not|may not) be (?:empty|blank|null)/i,
  zh: /不[能得可]为空/,
})

export const statesCondition = concept({
  en: /\b(?:when|whenever|if|either|or|unless|with|without|for|one of|at least|together|requires|because|since|to)\b/i,
  zh: /[时或若]|如果|除非|至少|之一|同时|因为|才能|为了/,
})

export const statesLimit = concept({
  en: /at (?:least|most)|too (?:long|short|large|small|big|many)|must (?:be (?:a )?(?:positive|non-|greater|less|below|above|between|one of|[<>≥≤])|not (?:be (?:empty|blank|negative)|exceed))|(?:cannot|can't) be (?:empty|blank|negative)|maximum|minimum|exceeds/i,
  zh: /至少|[至最]多|[太过][长短大小多]|必须(?:[大小]于|[为是]正|在)|不[能得](?:超过|[大小少多]于|为[空负])|最[大小]值|超出/,
})

export const disownsChoice = concept({
  en: /\b(?:unknown|unsupported|invalid|not (?:supported|implemented))\b/i,
  zh: /未知|不支持|无效|未实现/,
})

export const wantsAnyField = concept({
  en: /at least one|nothing to (?:update|change)|no (?:fields?|changes|updates)\b/i,
  zh: /至少[^。]{0,6}一[个项]|没有[^。]{0,4}(?:更新|修改)/,
})

export const wantsSmallerNumber = concept({
  en: /out of (?:range|bounds)|\bind(?:ex|exes|ices)\b|\bexceeds\b|\bless than\b|\binvalid (?:\w+ )?(?:range|line|row|position)/i,
  zh: /越界|超出|超过|索引|小于/,
})

/** Captures the values that a refusal offers. */
export const offersValues = concept({
  en: /(?:one of|available|valid|known|supported|allowed|e\.g\.|example|such as|like|try|did you mean)[^:'"`\n]{0,30}?[:, ] ?(.{1,300})/i,
  zh: /(?:可选|可用|(?<!不)支持|(?<!不)允许|有效|只能[是为]|必须[是为]|例如|比如)(?:[^：:\n]{0,8}[：:])? ?(.{1,300})/,
})

export const saysOnlyNotFound = concept({
  en: /^[^\n.]{0,40}(?:\S+\.\w+)?[^\n.]{0,40}\b(?:not found|does not exist|doesn't exist)\.?$/i,
  zh: /^[^\n。，]{0,40}(?:不存在|未找到)。?$|^(?:找不到|未找到)[^\n。，]{0,40}。?$/,
})

/** Captures an amount and whether it is in milliseconds, or else the seconds of a Retry-After. */
export const statedWait =
  /(?<!(?:per|every|每) ?\d*)(\d+(?:\.\d+)?) ?(?:(ms\b|毫秒)|s\b|sec|秒)|retry.?after\W{1,3}(\d+)/i

/** Matches the noun in "it has no paragraphs". */
export const saysLacking = concept({
  en: /(?<=\b(?:no|0) )\w+/giu,
  zh: /(?<=没有(?:任何)?)(?!任何)\p{sc=Han}{2}/u,
})

export const listSeparator = /, | or |\. |[()[\]"}、，。或]|之一/

/** Captures the kind of value. */
export const disownsValue = /^(?:unknown|unsupported|invalid) (\w+)/i

/** Captures the verb. */
export const failedTo = /^Failed to (\w+)/

/** How a refusal speaks of one field. `name` is the source of a pattern. */
export function refusalsOfField(name: string): Record<'named' | 'missing' | 'empty', RegExp> {
  const kind = '(?: (?:field|parameter|param|argument|property|value|key)s?)?'
  const quote = `\\\\?['"\`]?`
  const forms = [
    `(?:missing(?: \\d)?(?: required)?(?: positional)?${kind}|required${kind} missing|缺少\\S{0,4}?)\\s?[:：]? ?${quote}${name}`,
    `(?<!valid ${quote})${name}${quote}${kind}:?\\s+(?:is |are |was )?(?:a |field )?(?:required|missing|must be (?:provided|given|supplied|specified))(?! and| to be|,| \\(|:)`,
    `(?:please|must) (?:provide|specify|supply) (?:an? |the )?${quote}${name}${quote}${kind}(?=[.!"]|$)`,
    `\\bno ${quote}${name}${quote}${kind} (?:was )?(?:provided|given|supplied|specified)`,
    `received undefined(?: at |\\s+→ at )${name}`,
    `${name}${quote}\\s?(?:参数|字段)?[为是]?必填`,
    `(?:请|必须|未)提供\\s?${quote}${name}${quote}\\s?(?:参数|字段)?(?=[。！"]|$)`,
  ]
  return {
    named: new RegExp(name, 'i'),
    missing: new RegExp(forms.join('|'), 'i'),
    empty: new RegExp(`${name}${quote}${kind}\\s?(?:${saysEmpty.source})`, 'i'),
  }
}

export const alternatively = concept({ en: / or /, zh: /或/ })
