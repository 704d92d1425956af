import type { FieldRole } from '../../core/inputs.ts'
import type { JsonObject } from '../../core/json.ts'
import { wordsOf } from '../../evidence/text.ts'
import { choicesOf, type JsonType, textOf } from '../reading/keywords.ts'
import { matches } from '../reading/patterns.ts'
import { stringsMatching } from './matching.ts'

/** What a field is for, as far as its format, name and description tell. */
export type Meaning =
  | (typeof byFormat)[keyof typeof byFormat]
  | (typeof byName)[number][0]
  | (typeof byDescription)[number][0]
  | 'unknown'

export interface Described {
  name: string
  type: JsonType
  schema: JsonObject
  /** The array that holds an item lends it its description. */
  parent?: Described | undefined
}

const byFormat = {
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
  'json-pointer': 'pointer',
} as const

/** Tried in order on a name's words, joined by spaces, in the singular. */
const byName = [
  ['uuid', /\b[ug]uid$/],
  ['time-zone', /\b(time ?zone|tz)( id| name)?$/],
  [
    'id',
    /\b(id|identifier|pid|uid|sku|slug|handle)$|\b(order|issue|ticket|invoice|account|pr|pull) (number|no)$/,
  ],
  ['json-path', /\b(json ?path|jq|jmespath)\b/],
  ['selector', /\b(x ?path|selector)$/],
  ['url', /\b(url|uri|href|link|endpoint|website|webhook|homepage)$/],
  ['email', /\b(e ?mail( address(e)?)?|cc|bcc)$/],
  ['ip', /\bip( ?v ?[46])?( addr(ess(e)?)?)?$/],
  ['host', /\b(host|host ?name|domain( name)?|fqdn)$/],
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
  ['cursor', /\b(cursor|(page|next|continuation) token)$/],
  ['query', /\b(query|querie|q|search|keyword|term|pattern|filter)$/],
  [
    'prose',
    /\b(title|subject|text|content|body|message|description|note|comment|summary|prompt|thought|reason)$/,
  ],
  ['name', /\b(name|username|key|label|tag)$/],
] as const

/** Tried in order on the description, when the name leaves room for doubt. */
const byDescription = [
  ['time-zone', /\biana\b|^(the |a )?time ?zone\b/],
  ['json-path', /\bjson ?path\b|\bjmespath\b/],
  ['sql', /\bsql(ite)? (\w+ )?(query|statement)|\bselect (sql )?(query|statement)/],
  ['regex', /\bregexp?\b|\bregular expression/],
  ['glob', /\bglob\b/],
  ['cron', /\bcron\b/],
  [
    'date-time',
    /\b(iso[ -]?8601|rfc[ -]?3339)\b(?! (duration|date\b(?![ -]?(and )?time)))|yyyy-mm-dd[t ]hh|\biso (date[ -]?)?time|\bdate[ -]?(and )?time\b/,
  ],
  ['date', /yyyy-mm-dd|\biso([ -]?8601)? date\b|^(\w+ ){0,2}date\b/],
  ['clock', /\bhh:mm\b/],
  ['duration', /\biso[ -]?8601 duration/],
  ['base64', /\bbase[ -]?64\b/],
  ['json', /\bjson[ -](string|text|document|encoded|formatted|object|array)|\b(as|valid|in) json\b|^json\b/],
  ['expression', /\b(math\w*|arithmetic) (expression|formula)/],
  ['command', /\b(shell|bash|terminal) command|\bcommand (line )?to (run|execute)/],
  ['code', /\b(python|javascript|typescript|source) code\b/],
  ['email', /^([\w']+ ){0,3}e-?mail( address(es)?\b|\W*$)|\be-?mail address(es)? (of|to|for)\b/],
  ['url', /^(\w+ ){0,3}(url|uri)s?\b(?![ -](encod|decod|safe|path|slug))/],
  ['ip', /^(\w+ ){0,3}ip(v[46])? address/],
  ['host', /^(\w+ ){0,3}(host ?name|domain name|host)\b/],
  ['folder', /^(\w+ ){0,3}(directory|folder)\b|\bpath (to|of) (\w+ ){0,3}(directory|folder|repo\w*)\b/],
  [
    'file',
    /^(\w+ ){0,3}(file ?)?paths?\b|\b(file ?(path|name)|(absolute|relative) path)|^(\w+ ){0,2}file( to\b|\W*$)/,
  ],
  ['uuid', /\buuid\b/],
  ['id', /^(\w+ ){0,3}(id|identifier)s?\b/],
  ['currency', /\biso[ -]?4217\b|\bcurrency code/],
  ['country', /\biso[ -]?3166\b|\bcountry code/],
  ['language', /\biso[ -]?639\b|\blanguage code/],
  ['phone', /\be\.164\b|\bphone number/],
  ['colour', /\bhex colou?r/],
] as const

const vague = new Set<Meaning>(['unknown', 'query', 'name', 'city', 'address', 'expression', 'code'])
const moments = new Set<Meaning>(['date-time', 'date', 'clock'])
const languages = new Set<Meaning>(['json', 'base64', 'json-path'])

export function descriptionOf({ schema, parent }: Described): string {
  const own = textOf(schema.description).slice(0, 1000)
  return own || (parent?.type === 'array' ? descriptionOf(parent) : '')
}

export function meaningOf(field: Described): Meaning {
  const { name, type, schema } = field
  const words = wordsOf(name).join(' ')
  const singular = words.replace(/(?<!s)s$/, '')
  const named: Meaning = byName.find(([, sign]) => sign.test(singular))?.[0] ?? 'unknown'
  const description = descriptionOf(field).toLowerCase()
  const described: Meaning = byDescription.find(([, sign]) => sign.test(description))?.[0] ?? 'unknown'
  if (type !== 'string') return named === 'unknown' && described === 'id' ? 'id' : named

  const format = textOf(schema.format)
  const meaning = Object.hasOwn(byFormat, format)
    ? byFormat[format as keyof typeof byFormat]
    : reconcile(named, described, words)
  return (meaning === 'file' || meaning === 'folder') && isBareName(textOf(schema.pattern)) ? 'name' : meaning
}

function reconcile(named: Meaning, described: Meaning, words: string): Meaning {
  if (described === 'unknown')
    return named === 'unknown' && /^(src|dest|dst|source|destination)$/.test(words) ? 'file' : named
  const isSharper =
    vague.has(named) ||
    (moments.has(named) && moments.has(described)) ||
    (named === 'prose' && languages.has(described)) ||
    (named === 'file' && (described === 'folder' || described === 'json-path')) ||
    (named === 'id' && described === 'uuid')
  return isSharper ? described : named
}

/** A pattern that leaves no room for a folder makes a field a name, whatever it is called. */
function isBareName(pattern: string): boolean {
  if (!pattern) return false
  const samples = stringsMatching(pattern)
  return !samples.some((sample) => sample.startsWith('/') || matches(pattern, `/folder/${sample}`))
}

const roles: Partial<Record<Meaning, FieldRole>> = {
  id: 'id',
  uuid: 'id',
  file: 'path',
  folder: 'path',
  url: 'url',
  host: 'host',
  ip: 'host',
  email: 'email',
  'date-time': 'time',
  date: 'time',
  clock: 'time',
}

export function roleOf(meaning: Meaning, { type, schema }: Described): FieldRole {
  const role = roles[meaning]
  if (choicesOf(schema)) return 'other'
  if (type === 'string') return role ?? ('pattern' in schema || 'format' in schema ? 'other' : 'text')
  return (type === 'integer' || type === 'number') && role === 'id' ? 'id' : 'other'
}
