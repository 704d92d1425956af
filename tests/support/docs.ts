import { readFileSync } from 'node:fs'
import { marked } from 'marked'
import { packageFile } from '../../harness/system/files.ts'

/** The fenced code of a page, in order. */
export function codeBlocks(page: string) {
  const blocks: { lang: string; text: string }[] = []
  marked.walkTokens(marked.lexer(readFileSync(packageFile(page), 'utf8')), (token) => {
    if (token.type === 'code') blocks.push({ lang: token.lang ?? '', text: token.text })
  })
  return blocks
}
