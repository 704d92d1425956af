import { isObject, parseJson, valueAt } from '../../core/json.ts'
import type { Check, Subject } from './types.ts'

/** `replace('{name}', text)` reads `$&` in the text as the placeholder itself. */
const placeholderForDollar = /zq(?:\$?\{\{? ?\w+ ?\}\}?|%\w+%|<\w+>|\[\w+\])\$1/
const rawInQuery = /https?:\/\/[^\s"?]+\?(?:[\w.-]+=[^\s"&]*&)*[\w.-]+=zq\/zq\?a=1&b#c/

function breaksJson(text: string, sent: string, { successes }: Subject): boolean {
  const opening = /^\{\s*"\w+"/.exec(text)?.[0]
  if (!opening || !text.endsWith('}') || !text.includes(sent) || parseJson(text) !== undefined) return false
  return successes.some((usual) => usual.text.startsWith(opening) && isObject(parseJson(usual.text)))
}

function damageOf(text: string, sent: string, subject: Subject): string | undefined {
  if (sent.includes('$&') && placeholderForDollar.test(text))
    return 'put its own placeholder where the text has $&'
  if (sent.includes('&b#') && rawInQuery.test(text))
    return 'pasted text into the query of a URL without encoding it'
  if (/["\\]/.test(sent) && breaksJson(text, sent, subject))
    return 'pasted text into JSON without escaping it'
  return undefined
}

/** Awkward text that was joined into a template, a URL or JSON as it came. */
export const pasting: Check = ({ args, path, violation }, outcome, subject) => {
  const sent = path && outcome.kind === 'ok' && !violation ? valueAt(args, path) : undefined
  if (typeof sent !== 'string' || !sent.startsWith('zq')) return undefined
  const what = damageOf(outcome.text, sent, subject)
  return what ? { code: 'corrupt-result', signature: what, what } : undefined
}
