// What a description announces. A match excuses a behaviour; no match proves nothing.
import { anyOf, concept } from './concept.ts'

export const requiredSometimes = concept({
  en: /required (?:when|if|for|unless|with)/i,
  zh: /[时则]必[填须需]/,
})

export const aboutJavaScript = concept({
  en: /\btypeof\b|\btype of\b|\b(?:javascript|js|repl)\b/i,
  zh: /数据类型|的类型/,
})

export const calculates = concept({
  en: /calculat|arithmetic|\bmath/i,
  zh: /计算|算[术式]|数学|求和/,
})

export const clamps = concept({
  en: /\b(?:clamp|capp?ed)/i,
  zh: /钳制|截取|封顶|(?:超[过出]|[大小]于)[^。]{0,12}(?:按|取|视为|当作)/,
})

export const countsRecords = concept({
  en: /\b(results?|items?|rows?|records?|entries|return|how many|number of)\b/i,
  zh: /条|结果|记录|数量|个数|返回|多少/,
})

export const countsOtherwise = concept({
  en: /\b(characters?|words?|bytes?|tokens?|of (?:days|hours|levels|pages)|per (?!page)|each|hint|approx\w*|at least)/i,
  zh: /字符|字数|字节|天数|层|页数|每(?!页)|大约|至少/,
})

export const addsOthers = concept({
  en: /pinned|\b(sticky|featured|promoted|sponsored|in addition|on top)\b/i,
  zh: /置顶|推荐|推广|赞助|另[加外]|额外/,
})

export const offsetsOtherwise = concept({
  en: /\b(utc|zone|hours?|days?|bytes?|characters?|cursor|token)\b/i,
  zh: /时区|小时|天|字节|字符|游标/,
})

/** "Currency of the total only" narrows the field, not the list. */
export const filters = concept({
  en: /\bfilter|\bonly\b(?!\W*$)/i,
  zh: /筛选|过滤|[只仅](?:返回|显示|列出|看|要|包含)/,
})

export const saysOnly = concept({
  en: /\bonly\b/i,
  zh: /[只仅]/,
})

export const ordersOtherwise = concept({
  en: /\b(first|last|pinned|group\w*|within|then by)\b/i,
  zh: /置顶|分组|优先|最[前后]|再按/,
})

export const findsAnyWord = concept({
  en: /javascript|typescript|\b(js|search\w*|fuzzy|docs?|documentation)\b/i,
  zh: /搜索|检索|模糊|文档/,
})

export const admitsMemory = concept({
  en: /\b(remember\w*|last|previous\w*|session|sticky|current\w*|recent\w*|history|seen|cached?|log|was|before|earlier|prior)\b/i,
  zh: /记住|上一?次|上一个|之前|此前|会话|沿用|当前|最近|历史|缓存|日志/,
})

/** Captures the number. */
export const statesDefault = concept({
  en: /\bdefaults?\W+(?:is |to )?(\d+(?:\.\d+)?)/i,
  zh: /默认值?[为是：: ]*(\d+(?:\.\d+)?)/,
})

export const givesZeroMeaning = concept({
  en: /\b(?:0|zero)\b(?!\s*(?:[-–.~到至]|to\b|and\b|through\b|or more\b))|\b(?:if|when|set(?: it)?(?: to)?|pass|only) true\b|cannot be (?:undone|unset)/i,
  zh: /零(?:表示|代表|为|则)|[为传] ?true|不可撤销|无法撤销/,
})

export const namesOtherRecords = concept({
  en: /\b(later|earlier|newer|older|subsequent|following|previous|preceding|others?|onwards?|the rest|(after|before|below) (it|this|that))\b/,
  zh: /之[后前]|[后前]面|其[他余后]|后续/,
})

export const keptOnlySometimes = concept({
  en: /\b(only|when|if|unless|for|ignored|not stored|secret|encrypt\w*|redact\w*)\b/i,
  zh: /[仅只若时]|如果|忽略|不保存|加密|脱敏/,
})

export const holdsSecrets = concept({
  en: /\b(write only|secrets?|passwords?|credentials?|api keys?|redact\w*|encrypt\w*|masked)\b/,
  zh: /只写|机密|密[码钥]|凭[证据]|加密|脱敏/,
})

export const saysNotShown = concept({
  en: /\b(null|empty|blank|hid\w+|omit\w*|withheld|left out|without|(not|never) (\w+ )?(shown?|return\w*|includ\w+))\b/,
  zh: /为空|隐藏|省略|不[会再]?(?:显示|返回|包含)/,
})

export const comesLater = concept({
  en: /\b(async\w*|queue\w*|pending|review\w*|approv\w+|moderat\w+|eventual\w*|later|published)\b/i,
  zh: /异步|队列|排队|等待|审[核批]|最终|稍后|发布后/,
})

export const takesEffectLater = concept({
  en: /\b(async\w*|queues|schedules|eventually|at the end of|grace period|(after|within) \d+)\b/i,
  zh: /异步|队列|最终|[月期]末|到期|宽限|稍后|\d+ ?\S{1,2}[后内]/,
})

export const describesLookup = concept({
  en: /^\W*(get|give|return|look|find|fetch|show|suggest|expand|translate)s?\b/i,
  zh: /^\s*(?:获取|返回|查[找询看]|显示|建议|展开|翻译|解析)/,
})

export const replacesWhole = concept({
  en: /\b(replac|overwrit|whole|entire|full|cleared|reset)/i,
  zh: /替换|覆盖|整[个体条]|全量|清空|重置/,
})

export const allowsUnknown = concept({
  en: /creat|upsert|\bignored\b|\bno.?op\b|does nothing|if it exists/i,
  zh: /创建|新建|忽略|不做任何|[如若]果?存在/,
})

export const keepsFirst = concept({
  en: /\b(absent|unless|only if|already|once|immutable)\b/i,
  zh: /不存在时|除非|仅当|已有|已经|一次|不可[变修更]/,
})

export const admitsDelay = concept({
  en: /\b(cach|stale|eventual|snapshot|publish|draft|pending|approv|review|original|first)/i,
  zh: /缓存|过时|最终|快照|发布|草稿|待|审[核批]|原始|最初/,
})

export const neededOnlySometimes = concept({
  en: /overwrit|exceed|above|\bover \W?\d|more than|non-?empty|already exists|e-?mail/i,
  zh: /覆盖|超[过出]|[大多]于|非空|已存在|邮[件箱]/,
})

export const announcesCleaning = concept({
  en: /\b(saniti[sz]|slug|strip|normali[sz]|alphanumeric|ascii|template|comma.separated|comma.delimited)/i,
  zh: /清[洗理]|去[除掉]|规范化|标准化|字母和?数字|模板|逗号分隔/,
})

export const asksLowerCase = concept({
  en: /lower.?case/i,
  zh: /小写/,
})

/** "Is not cleared" is a promise, and "pass null to clear it" an offer. */
export const losesData = concept({
  en: /(?<!\b(?:to|not|never|without|cannot) (?:be )?)\b(?:clear|drop|discard|remov|delet|eras|wip|unset|reset|empti|blank|invalidat|truncat|regenerat|recomput|rewind|lost|loses)/,
  zh: /(?<![不可以][会被]?)(?:清[空除]|丢[弃失]|[移删去]除|去掉|重置|置空|失效|截断|重新(?:生成|计算)|回退)/,
})

export const changesText = anyOf(
  losesData,
  concept({
    en: /(?<!\b(?:to|not|never|without|cannot) (?:be )?)\b(?:made|convert|replaced|turn|becom|collaps|escap|expand|join|transliterat)/,
    zh: /(?<!不[会被]?)(?:转[换为成义]|替换|变[成为]|合并|展开|过滤)/,
  }),
)

/** How a description speaks of each kind of awkward text. */
export const textTopics = {
  dollars: concept({ en: /\b(?:dollar|placeholder|variable)/, zh: /美元|占位符|变量/ }),
  quotes: concept({ en: /\b(?:quot|apostroph|punctuation)/, zh: /引号|标点/ }),
  backslashes: concept({ en: /\b(?:backslash|escape sequence)/, zh: /反斜[杠线]|转义/ }),
  separators: concept({ en: /\b(?:commas?|semicolons?|pipes?|punctuation)\b/, zh: /逗号|分号|竖线|标点/ }),
  signs: concept({
    en: /\b(?:percent|ampersand|brace|bracket|placeholder|special character)/,
    zh: /百分号|括号|占位符|特殊[字符]/,
  }),
  accents: concept({ en: /\b(?:accent|diacritic|latin)/, zh: /重音|变音|拉丁/ }),
  emoji: concept({ en: /\bemoji/, zh: /表情/ }),
  lines: concept({
    en: /\b(?:line ?break|new ?line|(?:one|single) line|white ?space)/,
    zh: /换行|[一单]行|空白/,
  }),
  multiByte: concept({ en: /\b(?:multi ?byte|latin)/, zh: /多字节|拉丁/ }),
}

/** Errors are what the skill is about, so one in its answer may be data. */
export const aboutErrors = concept({
  en: /\b(?:logs?|logfiles?|errors?|exceptions?|traces?|tracebacks?|stack ?traces?|diagnostics?|failures?|stderr|console)\b/i,
  zh: /日志|(?<!返回|抛出)(?:错误|异常|报错)(?!时)|堆栈|诊断|控制台|校验|验证|语法/,
})

/** Records that may quote an error. */
export const aboutTrouble = concept({
  en: /\b(?:crash(?:es)?|incidents?|bugs?|issues?|tickets?|jobs?|builds?|alerts?)\b/i,
  zh: /崩溃|事故|故障|缺陷|工单|作业|构建|告警/,
})

/** `check_syntax` passes judgement, and `check_stock` only looks something up. */
export const passesJudgement = concept({
  en: /valid|syntax|health|spell|correct|well-formed|whether|\bif\b|status|strength|rules|config|json|code/i,
  zh: /有效|合法|健康|拼写|正确|是否|状态|强度|规则|配置|代码/,
})

export const addsNumbers = concept({
  en: /^(?!.*expression).*\b(?:sums?|adds? up)\b.*\bnumbers\b/is,
  zh: /^(?!.*表达式).*数字?[^。]{0,6}(?:相加|求和|加起来)/,
})

/** The languages that a field may be meant to hold. */
export const fieldLanguages = {
  regex: concept({ en: /\bregexp?\b|regular expression/, zh: /正则/ }),
  json: /\bjson\b/,
  sql: concept({ en: /\bsql(?:ite)?\b|select query/, zh: /查询语句/ }),
  formula: concept({ en: /expression|formula|equation/, zh: /表达式|[公算]式|方程/ }),
  zone: concept({ en: /time ?zone|\btz\b|locale/, zh: /时区|区域设置/ }),
  shell: concept({ en: /\bcommand\b|\bshell\b|\bscript\b/, zh: /命令|脚本/ }),
  path: concept({ en: /\bpath\b|\bfile|director|time ?zone/, zh: /路径|文件|目录|时区/ }),
}

/** From its verb on, a description that says what the skill takes in. */
export const takesInput = concept({
  en: /\b(?:run|execute|evaluate|calculate|divide|parse|validate|format|match|test)s?\b.*/i,
  zh: /(?:运行|执行|计算|解析|校验|验证|格式化|匹配|测试).*/,
})

/** A switch that must be on, under no condition. */
export const demandsConfirmation = concept({
  en: /^(?!.*\b(?:if|when|unless)\b(?! true| false| the user| not| set)).*\b(?:must|required|confirm\w*)\b/is,
  zh: /^(?!.*(?:如果|若|[^e]时(?!才)|除非)).*(?:必须|确认)/,
})

export const givesExample = concept({
  en: /\b(?:e\.g\.|examples?|such as|like|would|could|might|creates?|writes?|saves?|generates?)(?!\w)/i,
  zh: /[例比]如|示例|可能|创建|写入|保存|生成/,
})

export const speaksOfApproval = concept({
  en: /confirm|approv|consent|dry.?run|acknowledg/i,
  zh: /确认|审批|批准|同意|试运行|预演/,
})
