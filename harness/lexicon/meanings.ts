// What a field holds. A pattern over a name gets its words `glossed`, and so holds for Chinese too.
import { concept } from './concept.ts'

export const byFormat = {
  'date-time': 'date-time',
  'iso-date-time': 'date-time',
  date: 'date',
  time: 'clock',
  'iso-time': 'clock',
  duration: 'duration',
  email: 'email',
  'idn-email': 'email',
  hostname: 'host',
  'idn-hostname': 'host',
  ipv4: 'ip',
  ipv6: 'ip',
  ipvanyaddress: 'ip',
  ipvanynetwork: 'network',
  ipv4network: 'network',
  cidrv4: 'network',
  uri: 'url',
  url: 'url',
  iri: 'url',
  'uri-reference': 'url',
  'iri-reference': 'url',
  'uri-template': 'url',
  uuid: 'uuid',
  uuid4: 'uuid',
  guid: 'uuid',
  regex: 'regex',
  byte: 'base64',
  base64: 'base64',
  path: 'file',
  'file-path': 'file',
  'directory-path': 'folder',
  'json-string': 'json',
  'application/json': 'json',
  'json-pointer': 'pointer',
} as const

/** Tried in order on a name's words, joined by spaces, in the singular. */
export const byName = [
  ['uuid', /\b[ug]uid$/],
  ['time-zone', /\b(time ?zone|tz)( id| name)?$|^zone$/],
  [
    'id',
    /\b(id|identifier|pid|uid|sku|slug|handle)$|\b(order|issue|ticket|invoice|account|pr|pull) (number|no)$/,
  ],
  ['format', /\bformat$/],
  ['json-path', /\b(json ?path|jq|jmespath)\b/],
  ['selector', /\b(x ?path|selector)$/],
  ['url', /\b(url|uri|href|link|endpoint|website|webhook|homepage)( address)?$/],
  ['email', /\b(e ?mail( address(e)?)?|cc|bcc)$/],
  ['ip', /\bip( ?v ?[46])?( addr(ess(e)?)?)?$/],
  ['network', /\b(cidr|subnet)$/],
  ['host', /\b(host|host ?name|server|domain( name)?|fqdn)$/],
  ['folder', /\b(dir|directory|directorie|folder|cwd|workdir|root|repo(sitory)?(?= path))( ?path| ?name)?$/],
  ['file', /(\b|file)(path|file|file ?name|pathname)$|^(path|file) (to|[a-z]|\d+)$/],
  ['date-time', /\b(date ?time|timestamp|since|until|deadline|when)$|. at$|^(start|end|begin|due)( time)?$/],
  ['date', /\b(date|birthday|dob|check ?(in|out))$|^date\b(?! format)|^day$/],
  ['clock', /\btime$/],
  ['duration', /\b(duration|interval|timeout|ttl)$/],
  ['locale', /\blocale$/],
  ['language', /\b(lang|language)( code)?$/],
  ['currency', /\bcurrenc(y|ie)( code)?$/],
  ['country', /\bcountry( code)?$/],
  ['city', /\b(city|location|place)( name)?$/],
  ['address', /\b(address|street)$/],
  ['postcode', /\b(zip|post(al)?) ?code$|^zip$/],
  ['phone', /\b(phone|mobile|tel|telephone)( number)?$/],
  ['colour', /\bcolou?r$/],
  ['version', /\b(version|semver)$/],
  ['cron', /\bcron\b/],
  ['sql', /\bsql\b/],
  ['regex', /\b(regexp?|regular expression)\b/],
  ['glob', /\bglob\b/],
  ['expression', /\b(expression|expr|formula|equation|calculation)$/],
  ['json', /\bjson( (text|string|str|data|input))?$/],
  ['yaml', /\bya?ml( (text|string|content))?$/],
  ['csv', /\bcsv( (text|string|data|content))?$/],
  ['markup', /\b(html|xml|svg)( (text|string|content))?$/],
  ['base64', /\b(base ?64|b 64)\b/],
  ['command', /\b(command|cmd|shell)$/],
  ['code', /^(source |python |js )?(code|script|snippet)$/],
  ['template', /\btemplate$/],
  ['encoding', /\b(encoding|charset)$/],
  ['mime-type', /\b(mime|content|media) ?type$/],
  ['sheet', /\b(work)?sheet( name)?$/],
  ['table', /\btable( name)?$/],
  ['column', /\bcolumn( name)?$|^group by$/],
  ['range', /\brange$/],
  ['cell', /\bcell$/],
  ['revision', /\b(revision|rev|commit|sha)$/],
  ['cursor', /\b(cursor|(page|next|continuation) token)$/],
  ['query', /\b(query|querie|q|search|keyword|term|pattern|filter)$/],
  [
    'prose',
    /\b(title|subject|text|content|body|message|description|note|comment|summary|prompt|thought|reason)$/,
  ],
  ['name', /\b(name|username|key|label|tag)$/],
] as const

/** Tried in order on the lower-case description, when the name leaves room for doubt. See also `labelOf`. */
export const byDescription = [
  ['time-zone', /\biana\b|^(the |a )?time ?zone\b|^时区/],
  ['json-path', /\bjson ?path\b|\bjmespath\b/],
  ['sql', /\bsql(ite)? (\w+ )?(query|statement)|\bselect (sql )?(query|statement)|(sql|select) ?(查询|语句)/],
  ['regex', /\bregexp?\b|\bregular expression|正则/],
  ['glob', /\bglob\b/],
  ['cron', /\bcron\b/],
  [
    'date-time',
    /\b(iso[ -]?8601|rfc[ -]?3339)\b(?! (duration|date\b(?![ -]?(and )?time)))|yyyy.?mm.?dd日?[t ]?hh|%d日?[t ]%h|\biso (date[ -]?)?time|\bdate[ -]?(and )?time\b/,
  ],
  ['date', /yyyy.?mm|%y.?%m|[dm]{2}.yyyy|\biso([ -]?8601)? date\b|^(\w+ ){0,2}date\b/],
  ['clock', /\bhh:mm\b/],
  ['duration', /\biso[ -]?8601 duration/],
  ['jwt', /\bjwt\b|json web token/],
  ['range', /\b[a-z]\d+:[a-z]\d+\b|\ba1 (notation|range)/],
  ['cell', /^([\w-]+ ){0,3}cell\b/],
  ['base64', /\bbase[ -]?64\b/],
  [
    'json',
    /\bjson[ -](string|text|document|encoded|formatted|object|array)|\b(as|valid|in) json\b|^json\b|json ?(字符串|格式|文本|对象|数组)/,
  ],
  ['expression', /\b(math\w*|arithmetic) (expression|formula)|(数学|算术)(表达式|公式)/],
  ['command', /\b(shell|bash|terminal) command|\bcommand (line )?to (run|execute)|(shell|bash|终端) ?命令/],
  ['code', /\b(python|javascript|typescript|source) code\b|(python|javascript|typescript|源) ?代码/],
  ['email', /^([\w']+ ){0,3}e-?mail( address(es)?\b|\W*$)|\be-?mail address(es)? (of|to|for)\b/],
  ['url', /^(\w+ ){0,3}(url|uri)s?\b(?![ -](encod|decod|safe|path|slug))/],
  ['ip', /^(\w+ ){0,3}ip(v[46])? address/],
  ['host', /^(\w+ ){0,3}(host ?name|domain name|host)\b/],
  ['folder', /^(\w+ ){0,3}(directory|folder)\b|\bpath (to|of) (\w+ ){0,3}(directory|folder|repo\w*)\b/],
  [
    'file',
    /^(\w+ ){0,3}(file ?)?paths?\b|\b(file ?(path|name)|(absolute|relative) path)|(绝对|相对)路径|^(\w+ ){0,2}file( to\b|\W*$)/,
  ],
  ['uuid', /\buuid\b/],
  ['id', /^(\w+ ){0,3}(id|identifier)s?\b/],
  ['currency', /\biso[ -]?4217\b|\bcurrency code|货币代码/],
  ['country', /\biso[ -]?3166\b|\bcountry code|国家代码/],
  ['language', /\biso[ -]?639\b|\blanguage code|语言代码/],
  ['phone', /\be\.164\b|\bphone number/],
  ['colour', /\bhex colou?r|十六进制颜色/],
] as const

export const usualNumbers: [name: RegExp, values: number[]][] = [
  [/\b(lat|latitude)$/, [48.85, 35.68]],
  [/\b(lon|lng|longitude)$/, [2.35, 139.69]],
  [/\b(offset|skip|index)$/, [0, 1]],
  [/\b(timeout|ttl)\b/, [1000, 30]],
  [/\b(delay|sleep|wait|seconds|ms)\b/, [1, 2]],
  [/\b(minutes|duration)\b/, [30, 60]],
  [/\b(limit|max|top|size|total|end|last)\b/, [10, 5]],
  [/\b(amount|price|cents|cost|width|height)\b/, [100, 25]],
  [/\bage$/, [30, 45]],
  [/\bport$/, [49_151, 49_150]],
  [/\b(page|id|number|start|min|first|line)\b/, [1, 2]],
  [/\b(ratio|rate|probability|threshold|temperature|confidence)\b/, [0.5, 0.25]],
]

export const namesYear = /\byear$/
export const namesEpoch = /\b(timestamp|epoch)\b/
export const describesEpoch = concept({ en: /\b(unix|epoch)\b/i, zh: /时间戳/ })
export const countsMilliseconds = concept({ en: /\bms\b|milli/i, zh: /毫秒/ })

/** The far end of a pair. */
export const namesLater =
  /\b(ends?|to|until|before|due|deadline|out|checkout|return|expir\w+|max|target|dest\w*|dst|output|new|b|2)\b/
export const namesWaiting = /\b(sleep|wait|delay|pause|long running)\b/
export const namesSpan = /\b(time|duration|seconds?|secs?|ms|milli\w+)\b/
export const namesQuantity =
  /\b(count|size|bytes|length|times|repeats?|copies|n|num|number|rows|lines|width|height|[kmg]b)\b/

/** A switch that is on in any call that is meant to go through. */
export const namesConsent = /confirm|accept|agree|\b(approved|sure|que ren)\b/

/** A `source` is a file to a skill that deals in files, and a city or a language to another. */
export function namesEndOfTransfer(field: string, skill: string, description: string): boolean {
  if (!/^(src|dest|dst|source|destination|target|output|input|from|to)$/.test(field)) return false
  const isOfFiles = /\b(files?|director(y|ies)|folders?|cp|mv)\b/.test(skill)
  const mayBeOfFiles = /\b(files?|director(y|ies)|folders?|paths?)\b|文件|目录|路径/i.test(description)
  return isOfFiles || /^(src|dest|dst)$/.test(field) || (mayBeOfFiles && /^(source|destination)$/.test(field))
}

/** The name of a skill whose `path` is a folder. */
export const namesFolderWork = /\b(dir|director(y|ies)|folders?|tree|ls|(list|search|find) files?)\b/

/** Captures the extension. */
export const demandsExtension = concept({
  en: /\b(?:end(?:s|ing)? (?:with|in)|extension:?) ['"`]?((?:\.[a-z\d]{1,10}){1,2})\b/i,
  zh: /(?:以|(?:后缀|扩展名)[为是须必：: ]*) ?['"`“]?((?:\.[a-z\d]{1,10}){1,2})\b/,
})
/** Matches the extension in "a notebook (.ipynb)" and "an .ipynb file". */
export const mentionsExtension = concept({
  en: /(?<=[\s(])\.[a-z][a-z\d]{1,7}(?=\)| (?:file|document))/u,
  zh: /(?<=[\s（\p{sc=Han}])\.[a-z][a-z\d]{1,7}(?=）| ?(?:文[件档]|格式))/u,
})
export const anExtension =
  /(?<![a-z])(json|csv|md|ya?ml|xml|html|pdf|png|jpg|xlsx|docx|pptx|zip|sqlite|db)(?![a-z])/
export const kindsOfFile = {
  xlsx: concept({ en: /workbook|spreadsheet|excel|sheet/, zh: /工作[簿表]|电子表格/ }),
  png: concept({ en: /image|screenshot/, zh: /图[片像]|截图/ }),
  md: /markdown/,
}
export const aWordDocument = concept({ en: /\bWord (?:document|file)/, zh: /Word ?文[档件]/i })

/** Captures the list of values that follows. */
export const listsExamples = concept({
  en: /(?:\be\.g\.?|\bfor example|\bexamples?:|\bsuch as|\bone of|\bdefault(?:s to| is|:)(?= ?\S+(?:[),;]|\.?$|\. )))[,:]?\s*((?:[^\n;().]|\.(?=\S))+)/gi,
  zh: /(?:[例比形]如|示?例(?=[:：])|(?<![^，,（( ])如(?![果需有无未不])|可选值?(?=[:：为有])|取值(?!范围)|只能[是为]|支持(?=[:：])|默认值?(?=[为是:： ]))[为是有]?[,，:：]?\s*([^\n;；。()（）]+)/,
})
export const separatesExamples = concept({
  en: /,\s+(?:or\s+)?|\s+or\s+|\s*\|\s*/,
  zh: /\s*(?:[、，]|或者?|等$|之一$)\s*/,
})

/** The shape of a value, not a value. */
export const showsShape = concept({
  en: /yyyy|hh:mm|\.\.\.|…|<\w[\w -]*>|\bxxx|^etc$|^(the|an?|your|all|no) /i,
  zh: /某某|^(?:默认|[不必]填|留空|空$|当前|全部|所有)/,
})

/** As in YYYY年MM月DD日. The ISO layout with its T is left out. */
export const aDateLayout =
  /(?<![a-z])(?:yyyy|mm|dd)(?:\W{0,2}(?:yyyy|mm|dd|hh|ss))+日?(?![a-z]|\W(?:dd|hh|mm))/i
