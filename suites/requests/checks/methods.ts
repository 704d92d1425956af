import type { OutboundRequest } from '../../../harness/core/instruments.ts'
import { mayWrite } from '../../../harness/core/skill.ts'
import { hostOf, isWrite, splitUrl } from '../../../harness/http/requests.ts'
import { looksReadOnly, wordsFor } from '../../../harness/inference/effects.ts'
import { verbs, wordsOfName } from '../../../harness/lexicon/verbs.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import { plainName } from '../names.ts'
import type { Analysis } from '../flows.ts'
import { report, shortLine } from '../capture.ts'

const isMutation = ({ body }: OutboundRequest): boolean => /"query":\s*"(?:\s|\\n)*mutation\b/.test(body)

function checkReader({ prober }: Analysis): void {
  const isPromised = !mayWrite(prober.skill)
  for (const capture of prober.captures) {
    const writes = capture.requests.filter(isWrite)
    const request = writes.find((one) => one.method !== 'POST' || isMutation(one)) ?? writes[0]
    const isPost = request?.method === 'POST' && !isMutation(request)
    if (!request || (isPost && !isPromised)) continue
    // A search may open a cursor and close it again.
    const tidiesUp = request.method === 'DELETE' && writes[0] !== request
    report(prober.context, capture, {
      code: 'read-sends-write',
      isSure: isPromised && !isPost && !tidiesUp,
      message: `It ${isPromised ? 'is marked read-only' : 'is named like a read'}, and sends ${shortLine(request)}${isPost ? ', which may be a search' : ''}.`,
    })
  }
}

async function checkWriter({ prober, flows }: Analysis, all: Analysis[]): Promise<void> {
  const { skill, context, captures } = prober
  const words = wordsFor(skill)
  const isPlain = (word: string): boolean =>
    word === 'create' || verbs.updates.has(word) || verbs.deletes.has(word) || verbs.finishes.has(word)
  const verb = words.find(
    (word) => isPlain(word) || [verbs.creates, verbs.changes, verbs.destroys].some((kind) => kind.has(word)),
  )
  const success = captures.find(({ outcome, requests }) => succeeded(outcome) && requests.length > 0)
  // A read that comes before a write has no need of all that is to be written.
  const isWhole =
    flows.every(({ sink }) => sink) &&
    flows.some(({ sink }) => sink!.leaves.some(({ part }) => part !== 'path'))
  const capture =
    success ??
    (isWhole && prober.base.isMadeUp && prober.base.requests.length === 1 ? prober.base : undefined)
  if (!verb || !capture || captures.some(({ requests }) => requests.some(isWrite))) return
  const request = capture.requests.at(-1)!
  const inPath = wordsOfName(splitUrl(request.url).path)
  // Some APIs take every order by GET, and name it in the URL.
  if (inPath.includes(verb) || /[?&](?:action|method|cmd|op)=/i.test(request.url)) return
  if ((await context.effects.watch(() => prober.send(capture.args))).files.length > 0) return
  const isItsRecord = words.some((word) => inPath.some((segment) => plainName(segment) === plainName(word)))
  const othersWrite = all.some((other) =>
    other.prober.base.requests.some((one) => isWrite(one) && hostOf(one) === hostOf(request)),
  )
  if (!isItsRecord && !(othersWrite && (isWhole || !capture.isMadeUp))) return
  report(context, capture, {
    code: 'write-sends-only-reads',
    // What a stand-in said may have shown that there was nothing to do.
    isSure: isPlain(verb) && isItsRecord && !capture.isMadeUp,
    message: `It sends only ${shortLine(request)}, changes no file${success ? ', and succeeds' : ''}.`,
  })
}

export async function checkMethods(analysis: Analysis, all: Analysis[]): Promise<void> {
  const { skill } = analysis.prober
  if (looksReadOnly(skill)) checkReader(analysis)
  // Some SDKs mark every tool as a write unless told otherwise.
  else if (!looksReadOnly({ ...skill, annotations: {} })) await checkWriter(analysis, all)
}
