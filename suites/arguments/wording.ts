import { succeeded } from '../../harness/oracle/classifier.ts'
import type { Answered } from './sender.ts'

/** The library's own words in a failure, without what it quotes of the call. A success has none. */
export function wordingOf({ testCase, outcome }: Answered): string[] {
  if (succeeded(outcome)) return []
  const sent = JSON.stringify(testCase.args) ?? ''
  const words = outcome.text.slice(0, 1000).match(/[\p{L}\d]{2,}/gu) ?? []
  return [outcome.kind, ...words.filter((word) => !/\d|zq/i.test(word) && !sent.includes(word))]
}
