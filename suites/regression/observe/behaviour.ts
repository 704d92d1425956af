import { isDeepStrictEqual } from 'node:util'
import type { Outcome } from '../../../harness/core/call.ts'
import type { OutboundRequest } from '../../../harness/core/instruments.ts'
import { forEachLeaf, isObject, parseJson, valueAt, type JsonObject } from '../../../harness/core/json.ts'
import { describeRequest } from '../../../harness/http/requests.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import { contentOf } from '../../../harness/sequence/index.ts'
import type { Behaviour, Ending } from '../format.ts'
import { layoutOf } from './shape.ts'

export const isMarkedByMcp = (outcome: Outcome): boolean =>
  'envelope' in outcome && outcome.envelope !== undefined

function endingOf(outcome: Outcome, hasRequests: boolean): Ending {
  if (outcome.kind === 'withheld') return hasRequests ? 'unanswered' : 'withheld'
  if (outcome.kind !== 'ok' || succeeded(outcome)) return outcome.kind
  return isMarkedByMcp(outcome) ? 'failed' : 'refused'
}

/** What an MCP result shows a model besides its structured content: other text, images and resources. */
function extraContent(outcome: Outcome): unknown {
  const blocks = 'envelope' in outcome ? valueAt(outcome.envelope, ['content']) : undefined
  if (!Array.isArray(blocks) || !('value' in outcome)) return undefined
  if (blocks.some((block) => valueAt(block, ['type']) !== 'text')) return blocks
  const shown = parseJson(outcome.text) ?? outcome.text
  let isShown = isDeepStrictEqual(shown, outcome.value)
  forEachLeaf(outcome.value, (leaf) => (isShown ||= leaf === outcome.text))
  const isWrapped =
    isObject(outcome.value) && Object.values(outcome.value).some((part) => isDeepStrictEqual(part, shown))
  return isShown || isWrapped ? undefined : shown
}

/** Requests that are sent at once arrive in any order, and those to one address keep theirs. */
function describeRequests(requests: readonly OutboundRequest[]): unknown[] {
  const described = requests.map(describeRequest)
  return described.sort((a, b) => (a.url < b.url ? -1 : a.url > b.url ? 1 : 0))
}

export function behaviourOf(
  outcome: Outcome,
  requests: readonly OutboundRequest[],
  files: JsonObject,
): Behaviour {
  const ending = endingOf(outcome, requests.length > 0)
  // What follows a made-up answer may be made up too, but it is the same each time.
  const isAnswered = outcome.kind !== 'withheld'
  const text = extraContent(outcome)
  const layout = layoutOf(outcome.text)
  return {
    outcome: ending,
    ...(isAnswered && { answer: contentOf(outcome) }),
    ...(text !== undefined && { text }),
    ...(layout && { layout }),
    ...(requests.length > 0 && { requests: describeRequests(requests) }),
    ...(Object.keys(files).length > 0 && { files }),
  }
}
