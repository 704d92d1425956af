import type { Outcome } from '../../harness/core/call.ts'
import type { FindingDraft } from '../../harness/core/finding.ts'
import type { OutboundRequest } from '../../harness/core/instruments.ts'
import type { JsonObject } from '../../harness/core/json.ts'
import type { Skill } from '../../harness/core/skill.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { clip } from '../../harness/evidence/text.ts'
import { type Leaf, requestLine, splitUrl } from '../../harness/http/requests.ts'
import type { Code } from './codes.ts'

export type Context = SuiteContext<Code>

/** A leaf of the call's request number `at`. */
export interface SentLeaf extends Leaf {
  at: number
}

/** One call, and what left the library for it. */
export interface Capture {
  skill: Skill
  args: JsonObject
  /** As the library answered, even where a stand-in makes that prove nothing. */
  outcome: Outcome
  /** Without those for tokens. */
  requests: OutboundRequest[]
  leaves: SentLeaf[]
  /** Whether a stand-in answered any of them. */
  isMadeUp: boolean
}

export const slotOf = ({ at, place }: SentLeaf): string => `${at} ${place}`

/** `GET /pets/7` */
export function shortLine({ method, url }: OutboundRequest): string {
  return `${method} ${clip(splitUrl(url).path, 80)}`
}

export const linesOf = ({ requests }: Capture): string =>
  requests.map((request) => clip(requestLine(request), 600)).join('\n') || 'No request.'

export function report(
  context: Context,
  capture: Capture,
  { isSure, ...draft }: FindingDraft<Code> & { isSure: boolean },
): void {
  context.report({
    skill: capture.skill.name,
    severity: isSure ? 'error' : 'warning',
    input: capture.args,
    observed: linesOf(capture),
    reproduction: { before: context.knowledge.prerequisites(capture.args) },
    ...draft,
  })
}
