import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { unescape } from 'node:querystring'
import { runInNewContext } from 'node:vm'
import { marked } from 'marked'
import { givesExample } from '../../../harness/lexicon/descriptions.ts'
import type { Draft } from '../codes.ts'

const maxReadingMs = 5000
const code = 'broken-reference'
/** A URL, an anchor, a path from some root, or a template. */
const notOurFile = /^(?:[a-z][a-z\d+.-]*:|[#/~]|www\.)|[{}<>$*…]|\.\.\.|(?:^|\/)path\/to\//i
/** A file in one of the specification's folders, named in prose. */
const mention = /(?<![\w/.-])(?:\.\/)?(?:scripts|references|assets)\/[\w./-]*\w\.\w{1,5}(?![\w/*{<-])/g

interface References {
  links: Set<string>
  mentions: Set<string>
}

/** Blocks of code are left out: they show examples, and paths in the user's project. */
function referencesIn(markdown: string): References {
  const found: References = { links: new Set(), mentions: new Set() }
  void marked.walkTokens(marked.lexer(markdown), (token) => {
    if (token.type === 'link' || token.type === 'image') found.links.add(token.href)
    if (token.type !== 'paragraph' && !(token.type === 'text' && 'tokens' in token)) return
    for (const line of token.raw.split('\n')) {
      // A link in backticks is an example of one.
      if (givesExample.test(line) || line.includes('](')) continue
      for (const [path] of line.matchAll(mention)) found.mentions.add(path.replace(/^\.\//, ''))
    }
  })
  return found
}

/** Nothing, when the text is nested or tangled so that the Markdown parser would overflow or take minutes. */
export function readReferences(markdown: string): References | undefined {
  try {
    return runInNewContext('read()', { read: () => referencesIn(markdown) }, { timeout: maxReadingMs })
  } catch {
    return undefined
  }
}

export function* brokenReferences({ links, mentions }: References, folder: string): Generator<Draft> {
  const isMissing = (path: string): boolean => !existsSync(join(folder, path))
  const linked = [...links]
    .filter((href) => !notOurFile.test(href))
    .map((href) => unescape(href.replace(/[#?].*|:\d+$/, '')).replace(/^\.\//, ''))
    // `[text](url)` shows a form, and names no file.
    .filter((path) => /[./]/.test(path))
  for (const path of linked.filter(isMissing))
    yield { code, place: path, message: `SKILL.md links to ${path}, which does not exist.` }
  // It may mean a file of the project that the skill is used on.
  for (const path of [...mentions].filter((one) => isMissing(one) && !linked.includes(one)))
    yield {
      code,
      place: path,
      severity: 'warning',
      message: `SKILL.md names ${path}, which is not in its folder.`,
    }
}
