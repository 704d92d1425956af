import type { Request } from '../../../harness/core/call.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { parserNames, schemaDigest, type Snapshot } from '../format.ts'
import type { Player } from '../player.ts'
import { asRecorded, Chain } from './chain.ts'
import { Selection } from './selection.ts'

/** Texts for the library's parsers, well-formed and not, each with the name of its kind. */
export type ParserRequests = (context: SuiteContext) => Promise<{ kind: string; request: Request }[]>

/** For each parser, the texts that take a new way through it, and one or two of each kind besides. */
export async function planParsers(
  player: Player,
  requestsOf: ParserRequests,
  old: readonly Snapshot[],
  covered: Set<string>,
): Promise<Snapshot[]> {
  const members = Object.entries(parserNames).filter(([, member]) => player.context.library.abilities[member])
  if (members.length === 0) return []
  const chain = await Chain.start(player)
  const requests = await requestsOf(player.context)
  await player.takeCoverage()
  const snapshots: Snapshot[] = []
  for (const [skill, member] of members) {
    const snapshot = old.find((one) => one.skill === skill)
    const selection = new Selection(covered, { total: 500, perPlace: 0.25 }, snapshot, snapshot?.schema)
    const reads = []
    for (const { kind, request } of requests.filter((one) => one.request.kind === member)) {
      const { kind: _member, ...args } = request
      const tried = await chain.attempt({ skill, args: player.portable.contract(args) }, 'read')
      if (selection.keeps(tried, kind)) reads.push(asRecorded(tried))
    }
    snapshots.push({
      skill,
      schema: schemaDigest(undefined),
      sequences: reads.length > 0 ? [{ steps: [], reads }] : [],
    })
  }
  return snapshots
}
