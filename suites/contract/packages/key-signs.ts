import { wordsOf } from '../../../harness/evidence/text.ts'
import { secretName } from '../../../harness/lexicon/machine/credentials.ts'
import { issuedKeys } from '../../../harness/secrets/shapes.ts'

/** `NAME = "…"`, `NAME: "…"`, `NAME || "…"`, `getenv("NAME", "…")` and `?NAME=…`. */
const bindings = [
  /(?<![\w-])([\w-]{1,60})["'\])]{0,3}(?:: ?\w{1,10})? {0,3}(?:[:=,]|:=|\|\||\?\?|or) {0,3}(?=["'`]([\w.~+/=-]{16,400})["'`])/g,
  /(?:[?&]|^ {0,20}(?:export )?)([\w-]{1,60})(?:=|: )([\w.~+/-]{16,400})(?=[&"'`]|\s*$)/g,
]
const harmlessWord =
  /^(?:public|publishable|hash|digest|sha|address|url|path|file|name|id|cursor|page|next|type|env|var|cache|idempotency|partition|sort|primary|row|object|storage|site)$/

/** Whether it holds a run that no person made up. A placeholder is words, one repeated letter, or says "example". */
function looksRandom(value: string): boolean {
  if (/example|placeholder|x{6}|0{8}/i.test(value)) return false
  const joined = value.replace(/[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i, (uuid) =>
    uuid.replaceAll('-', ''),
  )
  return (joined.match(/[A-Za-z\d]{14,}/g) ?? []).some((run) => {
    const words = wordsOf(run)
    const isMixed = /\d/.test(run) && /[A-Za-z]/.test(run)
    // A name in camel case has long words and a digit or two at most.
    const isName = run.length / words.length > 3.5 && /[A-Z][a-z]{3}/.test(run) && !/\d{3}/.test(run)
    return new Set(run).size >= 8 && !isName && (isMixed || words.length > run.length / 3)
  })
}

function namesSecret(name: string, requiredKeys: readonly string[]): boolean {
  const words = wordsOf(name)
  return (
    requiredKeys.includes(name) ||
    (secretName.test(words.join(' ')) && !words.some((word) => harmlessWord.test(word)))
  )
}

export interface KeySign {
  /** Completes "… holds". */
  kind: string
  value: string
}

/** The first thing on a line that looks like a real key. */
export function findKey(line: string, requiredKeys: readonly string[]): KeySign | undefined {
  const marked = issuedKeys.flatMap(([kind, form]) =>
    (line.match(form) ?? []).map((value) => ({ kind, value })),
  )
  const named = bindings
    .flatMap((binding) => [...line.matchAll(binding)])
    .filter(
      ([, name = '', value = '']) =>
        namesSecret(name, requiredKeys) && !/^(?:pk[_-]|0x|\.{0,2}\/)/.test(value),
    )
    .map(([, name, value = '']) => ({ kind: `a value for ${name}`, value }))
  return [...marked, ...named].find(({ value }) => looksRandom(value))
}
