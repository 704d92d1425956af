import { createRequire } from 'node:module'
import { wordsOf } from '../evidence/text.ts'

/** Keys that their issuers mark with a prefix. */
export const issuedKeys: [kind: string, form: RegExp][] = [
  ['an API key', /(?<![\w-])sk-[\w-]{20,}/g],
  ['a Stripe key', /\b[sr]k_(?:live|test)_\w{16,}/g],
  ['a GitHub token', /\b(?:gh[pousr]_|github_pat_)\w{30,}/g],
  ['a GitLab token', /\bglpat-[\w-]{20,}/g],
  ['a Slack token', /\b(?:xox[abeprs]|xapp)-[\w-]{20,}/g],
  ['a Slack webhook', /hooks\.slack\.com\/services\/\w+\/\w+\/\w{20,}/g],
  ['a Discord webhook', /discord(?:app)?\.com\/api\/webhooks\/\d+\/[\w-]{50,}/g],
  ['a Discord bot token', /\b[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}/g],
  ['an AWS access key', /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g],
  ['a Google API key', /\bAIza[\w-]{35}/g],
  ['an access token', /\b(?:hf|npm|gsk)_[A-Za-z\d]{30,}/g],
  ['a bearer token', /(?<=\bBearer )[\w.~+/=-]{20,}/g],
]
const webToken = /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/g
const passwordInUrl = /:\/\/[^\s:/@"]{0,64}:([^\s@/"]{8,200})@/g
const placeholder = /example|placeholder|x{6}|0{8}|\*{3}|^[$<{[%]/i

/** Whether it holds a run of characters that is no word, name or ordinary number. */
export function isOpaque(value: string): boolean {
  return (value.match(/[A-Za-z\d]{8,}/g) ?? []).some((run) => {
    if (/^\d+$/.test(run)) return run.length >= 12
    const words = wordsOf(run)
    const hasNumbers = words.filter((word) => /\d/.test(word)).length >= 2
    const isUnspeakable = /[^aeiouy\d]{7}/i.test(run) && new Set(run).size >= 6
    return (
      hasNumbers || words.length > run.length / 3 || isUnspeakable || (run.length >= 16 && /\d{3}/.test(run))
    )
  })
}

export function isOneWord(value: string): boolean {
  return (
    /^(?:[A-Z]?[a-z]{1,12}|[A-Z]{1,12})$/.test(value) && !isOpaque(value) && !/.secret|secret../i.test(value)
  )
}

export interface Shaped {
  /** Such as "Stripe key". */
  kind: string
  value: string
}

/** The part of secretlint's interface that its scanners use. Its own runner is asynchronous, and masking is not. */
interface Rule {
  meta: { id: string; type: string }
  create(context: object, options: object): { file(source: object): unknown }
}

/** These report a whole URL, or read a file by its name. */
const unfitRule = /basicauth|connection-string|gcp/

let secretlint: ((text: string) => Shaped[]) | undefined

function loadSecretlint(): (text: string) => Shaped[] {
  const { rules } = createRequire(import.meta.url)('@secretlint/secretlint-rule-preset-recommend') as {
    rules: Rule[]
  }
  let found: { kind: string; range: [number, number] }[] = []
  const scanners = rules
    .filter(({ meta }) => meta.type === 'scanner' && !unfitRule.test(meta.id))
    .map((rule) => {
      const kind = `${rule.meta.id.replace(/.*-rule-/, '')} credential`
      const report = ({ range }: { range: [number, number] }): number => found.push({ kind, range })
      return rule.create({ createTranslator: () => () => '', report }, {})
    })
  return (content) => {
    found = []
    for (const scanner of scanners) scanner.file({ content, ext: '.txt', contentType: 'text' })
    return found.map(({ kind, range }) => ({ kind, value: content.slice(...range) }))
  }
}

/** Nearly every answer fails this test, which costs far less than the rules. */
function mayHoldKey(text: string): boolean {
  return (text.match(/[\w-]{20,}/g) ?? []).some((run) => !/^(?:[\da-f-]+|[a-z]+|[A-Z]+)$/.test(run))
}

/** What has the shape of a credential, whoever's it is. */
export function findShaped(text: string): Shaped[] {
  const passwords = text.includes('://')
    ? Array.from(text.matchAll(passwordInUrl), ([, value = '']) => ({ kind: 'password in a URL', value }))
    : []
  const found = passwords.filter(({ value }) => /\d/.test(value) || isOpaque(value))
  if (mayHoldKey(text)) {
    for (const [kind, form] of [...issuedKeys, ['a web token', webToken] as const])
      for (const value of text.match(form) ?? [])
        if (isOpaque(value)) found.push({ kind: kind.replace(/^an? /, ''), value })
    found.push(...(secretlint ??= loadSecretlint())(text))
  }
  return found.filter(({ value }) => value.length > 80 || !placeholder.test(value))
}
