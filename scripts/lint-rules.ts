// This project's own rules for oxlint.
interface Literal {
  regex?: { pattern: string }
}

interface RuleContext {
  report(problem: { node: Literal; message: string }): void
}

/** Chinese, a phrase, or a list of words to be found anywhere. A list of whole keys is no prose. */
export function matchesProse(pattern: string): boolean {
  const words = pattern.replace(/\\[pP]\{[^}]*\}|\(\?<\w+>|\\u\{?[\da-f]+\}?|\\.|\[[^\]]*\]/gi, '~')
  if (/\p{sc=Han}/u.test(words) || /[a-z]{3} [a-z]{2}|[a-z]{2} [a-z]{3}/i.test(words)) return true
  const isWholeKey = pattern.startsWith('^') && pattern.endsWith('$')
  return !isWholeKey && (words.match(/(?<=^|[|:(])[a-z]{3,}(?=\||\)|$)/g) ?? []).length >= 3
}

export default {
  meta: { name: 'skillgate' },
  rules: {
    'no-prose-pattern': {
      create: (context: RuleContext) => ({
        Literal(node: Literal): void {
          if (node.regex && matchesProse(node.regex.pattern))
            context.report({
              node,
              message: 'A pattern over prose belongs in harness/lexicon, in English and in Chinese.',
            })
        },
      }),
    },
  },
}
