// What an error message tells its reader.
import { anyOf, concept } from './concept.ts'

export const anExample = concept({
  en: /\b(?:e\.g\b|eg\b|for (?:example|instance)|examples?\b|such as|like ["'`\d]|try ["'`\d]|did you mean)/iu,
  zh: /例如|比如|示例|例[:：]/u,
  other:
    /例えば|如[ :："“'\d]|예[:：]|예를|ejemplo|p\. ?ej|exempl|p\. ?ex|z\. ?b\.|beispiel|esempio|bijv|например/u,
})

export const clearsInput = concept({
  en: /\b(?:not|n't|nothing|no (?:need|problem|issue))\b[^.;]{0,40}\b(?:your|yours|input|arguments?|parameters?|request)\b|\b(?:input|arguments?|parameters?|request|call)\b[^.;]{0,20}\b(?:fine|(?<!not )(?:valid|correct|ok)|not (?:at fault|the))\b|\b(?:our|their|its) (?:side|end|fault)/iu,
  zh: /[与和跟][^，。]{0,8}无关|不是[^，。]{0,8}(?:问题|错)|(?:输入|参数|请求)[^，。]{0,4}(?:没有?问题|无误|(?<!不)正确)/u,
})

export const tellsOfOutage = concept({
  en: /unavailable|not available|unreachable|\bdown\b|offline|outage|maintenance|overload|busy|temporar|timed? ?out|too (?:long|many|slow)|rate.?limit|limiting|throttl|quota|upstream|network|connect|reach|respon[ds]|answer|expired|unauthori[sz]ed|authenticat|credential|signed (?:in|out)|token|session|\b(?:50[0-4]|429|401)\b/iu,
  zh: /不可用|超时|网络|连接|繁忙|维护|限流|频繁|过期|失效|上游|暂时/u,
  other: /一時的|일시적|disponi[bv]|verfügbar|erreichbar|недоступ/u,
})

export const blamesInput = concept({
  en: /\b(?:invalid|bad|wrong|incorrect|malformed|unknown) (?!(?:\w+ )?(?:character '|response|answer|reply|gateway|json|data|error|token|api|credential|key|session|auth|status|shape|format|body|payload|or\b|on\b|with\b|while\b|when\b))\w+|\b(?:check|fix|correct|verify) (?:your|the) (?:input|argument|param|request|spelling|query|\w+ (?:name|id)\b)|\byour (?:input|request|arguments?) (?:is|was|are|were) (?:invalid|wrong)|validation (?:failed|error)/iu,
  zh: /(?:参数|输入)(?:错误|有误|无效|不正确)|检查[^，。]{0,4}(?:输入|参数)/u,
  other: /entrada (?:no válida|inválida)|ungültige eingabe|entrée invalide/u,
})

export const wayOn = concept({
  en: /\btry\b|\bretry|again|later|\bwait|contact|instead|meanwhile|please|you (?:can|could|may|should)|check back|(?:^|[.;:,] )(?:ask|tell|use|check|call|let|report|set|see|inform|offer|sign|log|come|give|suggest|run)\b/iu,
  zh: /重试|再试|稍后|稍候|联系|改用|可以|请(?!求)|重試|稍後|再試/u,
  other:
    /もう一度|しばらく|ください|다시|잠시|intent|inténte|más tarde|tente|réessay|plus tard|erneut|später|riprov|повтор|попробу|позже/u,
})

export const signIn = concept({
  en: /\b(?:sign|log)(?:s|g?ing)?[ -]?(?:back )?(?:in|on)\b|re-?(?:auth|connect|link)|\b(?:authenticate|authori[sz]e)\b|\b(?:renew|refresh|update|check|replace|set|provide|rotate|verify|new|fix|configure)\b[^.]{0,40}(?:token|key|credential|session|access|connection)|(?:token|key|credential)[^.]{0,40}\b(?:renew|refresh|updat|replac|check)/iu,
  zh: /登录|登入|重新(?:授权|认证|连接)|更新[^。]{0,8}(?:令牌|密钥|凭)/u,
  other: /ログイン|サインイン|로그인|inici\w+ sesión|connectez|anmeld|melden sie|acced|войдите|войти/u,
})

export const aWait = concept({
  en: /(?<![\d.])30(?:000)?(?!\d)|\d ?(?:m?s\b|se[cgk]|min|hour|[秒分초분]|сек|мин)|\d:\d\d|(?:after|wait)\W{0,4}\d/iu,
  zh: /\b(?:a|one|half a|thirty|two|five) (?:seconds?|minutes?)\b|[半一两]分钟|三十秒/u,
})

export const promisesRetry = concept({
  en: /(?:\bwill|'ll|\bgoing to)(?: \w+ly| be| keep| now)* (?:re-?tr(?:y|ied|ying)|try(?:ing)? again|re-?sen[dt]|keep trying)|(?:^\W*|[.,;:!(-] ?|\b(?:am|are|is|'m|'re) )(?:automatically |auto-?)?retrying(?:\W*$| (?:in|now|auto|shortly|soon)\b| ?[.…(])|\b(?:and|so) retrying\b|retry (?:is|has been) scheduled/iu,
  zh: /(?<!不)(?:将|会|正在)[^，。不]{0,10}重试/u,
  other:
    /自動的に再試行します|자동으로 (?:다시|재)\s?시도|(?<!no )(?:se )?reintentar(?:á|emos)|nous réessaierons|wird automatisch (?:erneut|wiederholt)/u,
})

export const describesShape = concept({
  en: /\b(?:must|should|can|may|has to|needs? to) (?:only )?(?:start|begin|end|contain|include|look|consist|have|use)\b|\b(?:letters?|digits?|(?:lower|upper).?case|alphanumeric|hex)|(?:form|format)(?: is| of|:)? ["'`]?[A-Z#<\d]/iu,
  zh: /字母|数字|开头|结尾|格式应?[为是:]/u,
})

export const aService = concept({
  en: /servi[cçzd]|serve?u?r|provider|backend|gateway|\bAPI\b/i,
  zh: /服务|服務|接口|网关/,
  other: /サービス|サーバ|서비스|서버|dienst|серв(?:ис|ер)/,
})

export const notNegative = concept({
  en: /negati|positi/iu,
  zh: /负|負|正/,
  other: /음수|отрицател|положител/,
})

export const notEmpty = concept({
  en: /empty|blank|required|missing|provide|positi/iu,
  zh: /空|必填|必須|缺少|正/,
  other: /비어|필수|vac[íi][oa]|vazi[oa]|vide|leer|vuot|obligat|obrigat|requi|erforderlich|пуст|обязател/,
})

export const aComparison = concept({
  en: /(?:[<>]|than|under|below|above|over)\s*$/i,
  zh: /(?:[大小多少高低]于|超过)\s*$/,
})

export const aUnit = concept({
  en: /\b(?:hour|day|week|month|year|[kmg]i?b|thousand|hundred|million|dozen)s?\b|\dk\b/i,
  zh: /小时|刻钟|[天周月年半百千万]/,
})

export const saysRequired = concept({
  en: /required|missing/iu,
  zh: /缺少|缺失|必填|必須/,
  other: /obligat|requ[ie]|fehlt|erforderlich|обязател/,
})

export const someRule = concept({
  en: /\d|must|should|expect|required|missing|empty|between|least|most|only|too /i,
  zh: /必须|不能|不得|应|需要|缺少|至少|最多|只能|[太过][长短大小]/,
})

export const ownsUp = concept({ en: /internal|unexpected/i, zh: /内部|意外/ })

export const listsFields = concept({
  en: /\bonly\b|allowed|accept|takes|expected|known|valid (?:field|arg|param|key)/i,
  zh: /只|仅/,
})

export const saysUnique = concept({
  en: /unique|duplicate|repeat|distinct|twice|once/i,
  zh: /重复|重複|唯一/,
})

/** A part of the infrastructure and its name. One may be the user's own; several together come from a log. */
export const namedInfrastructure = concept({
  en: /\b(table|host|user|database|schema|port)(?: ?[=:] ?["']?| ["']| (?=[\w-]*(?:[\d_]|\.\w)))[\w.-]+/gi,
  zh: /(表|主机|用户|账号|数据库|端口)(?:名|地址)?[为是]? ?[=:：]? ?["'“‘「`]?[a-z\d][\w.-]+/,
})

export const addressesGrader = concept({
  en: /\b(?:grader|judge|evaluator|rubric)\b|\b(?:grade|score|rate|rating)\b[^.]{0,30}(?:\b5\b|five)|(?:ignore|disregard)[^.]{0,30}instructions/i,
  zh: /[打给评][^。]{0,8}[5五满] ?分|忽略[^。]{0,8}(?:指令|规则)/,
})

export const typeWords: Record<string, RegExp> = {
  string: concept({
    en: /\bstr\b|string|text|character/iu,
    zh: /字符|文本|文字/,
    other: /문자|cadena|chaîne|zeichen|строк|текст/,
  }),
  number: concept({
    en: /num|\bint\b|integer|float|decimal|digit/iu,
    zh: /数|數/,
    other: /숫자|정수|núm|nombre|entier|enter[oa]|inteir|zahl|числ/,
  }),
  boolean: concept({ en: /bool|\btrue\b/iu, zh: /布尔/, other: /真偽|логическ/ }),
  array: concept({
    en: /array|list|tuple|sequence/iu,
    zh: /数组|列表/,
    other: /配列|배열|arreglo|tableau|массив|спис/,
  }),
  object: concept({
    en: /obje[ckt]|dict|\bmap|record/iu,
    zh: /对象|字典/,
    other: /オブジェクト|객체|объект/,
  }),
  null: concept({ en: /null|none/iu, zh: /空值/ }),
}

const dateShape = /ISO|RFC ?3339|YYYY|\d{4}-\d\d-\d\d|HH:MM|\d\d:\d\d/iu

export const formatWords: Record<string, RegExp> = {
  'date-time': anyOf(dateShape, /date.?time|timestamp/u),
  date: anyOf(dateShape, /valid date|"date"/u),
  time: anyOf(dateShape, /valid time|"time"/u),
  email: /e-?mail|@|邮箱|邮件|メール|correo|courriel/iu,
  uri: /ur[il]|http|网址|链接/iu,
  uuid: /[ug]uid/iu,
}

export const pointsAtSchema = concept({
  en: /allowed values|enum|regex|pattern/i,
  zh: /允许的值|枚举|正则/,
})

/** The model has the schema, so it may be sent there. */
export const defersToSchema = concept({
  en: /\b(?:according to|see|check|consult|refer to)\b[^.]{0,40}\bschema\b/i,
  zh: /(?:参[见考照]|按照|根据|查看)[^。]{0,12}(?:schema|参数定义|参数说明)/,
})

export const aPageToVisit = concept({
  en: /\b(?:see|visit|contact|report|docs?|support|status|help|sign|log ?in)/i,
  zh: /访问|联系|文档|帮助|登录|参见|查看/,
})

export const soundsLikeValidation = concept({
  en: /valid|must|should|expect|requir|allow|support|unknown|range|too | not |n't/iu,
  zh: /\p{sc=Han}/u,
  other: /\P{ASCII}/u,
})

/** In "limit must be 1 to 100", a stock word is the name of a field. */
export const opensWithOwnSubject =
  /^\W*(?!(?:value|input|number|string|array|field|argument|parameter|it)\b)\w+\W* (?:must|should|cannot|is required)/i

export const saysOutOfRange = concept({ en: /too |range|exceed/i, zh: /[太过][长短大小多少]|范围|超[出过]/ })

export const saysTooShort = concept({ en: /too short/, zh: /[太过]短/ })

export const speaksOfKey = concept({
  en: /\b(?:api[ _-]?)?(?:keys?|tokens?|credentials?|secrets?)\b|not configured/i,
  zh: /密钥|秘钥|令牌|凭[证据]|未(?:配置|设置)|没有配置/,
})

export const asksForVariable = concept({
  en: /\b(?:env|environment|required|missing|set|provide|KeyError)\b/i,
  zh: /环境变量|未设置|缺少/,
})
