import type { OutboundRequest } from '../../../harness/core/instruments.ts'
import { mayWrite } from '../../../harness/core/skill.ts'
import { hostOf, isWrite, splitUrl } from '../../../harness/http/requests.ts'
import { looksReadOnly, wordsFor } from '../../../harness/inference/effects.ts'
import { verbs, wordsOfName } from '../../../harness/lexicon/verbs.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import { plainName } from '../names.ts'
import type { Survey } from '../survey.ts'
import { report, shortLine } from '../trial.ts'

const isMutation = ({ body }: OutboundRequest): boolean => /"query":\s*"(?:\s|\\n)*mutation\b/.test(body)

function checkReader({ subject }: Survey): void {
  const isPromised = !mayWrite(subject.skill)
  for (const trial of subject.trials) {
    const writes = trial.requests.filter(isWrite)
    const request = writes.find((one) => one.method !== 'POST' || isMutation(one)) ?? writes[0]
    const isPost = request?.method === 'POST' && !isMutation(request)
    if (!request || (isPost && !isPromised)) continue
    // A search may open a cursor and close it again.
    const tidiesUp = request.method === 'DELETE' && writes[0] !== request
    report(subject.context, trial, {
      code: 'read-sends-write',
      isSure: isPromised && !isPost && !tidiesUp,
      message: `It ${isPromised ? 'is marked read-only' : 'is named like a read'}, and sends ${shortLine(request)}${isPost ? ', which may be a search' : ''}.`,
    })
  }
}

async function checkWriter({ subject, routes }: Survey, all: Survey[]): Promise<void> {
  const { skill, context, trials } = subject
  const words = wordsFor(skill)
  const isPlain = (word: string): boolean =>
    word === 'create' || verbs.updates.has(word) || verbs.deletes.has(word) || verbs.finishes.has(word)
  const verb = words.find(
    (word) => isPlain(word) || [verbs.creates, verbs.changes, verbs.destroys].some((kind) => kind.has(word)),
  )
  const success = trials.find(({ outcome, requests }) => succeeded(outcome) && requests.length > 0)
  // A read that comes before a write has no need of all that is to be written.
  const isWhole =
    routes.every(({ landing }) => landing) &&
    routes.some(({ landing }) => landing!.leaves.some(({ part }) => part !== 'path'))
  const trial =
    success ??
    (isWhole && subject.base.isMadeUp && subject.base.requests.length === 1 ? subject.base : undefined)
  if (!verb || !trial || trials.some(({ requests }) => requests.some(isWrite))) return
  const request = trial.requests.at(-1)!
  const inPath = wordsOfName(splitUrl(request.url).path)
  // Some APIs take every order by GET, and name it in the URL.
  if (inPath.includes(verb) || /[?&](?:action|method|cmd|op)=/i.test(request.url)) return
  if ((await context.effects.watch(() => subject.send(trial.args))).files.length > 0) return
  const isItsRecord = words.some((word) => inPath.some((segment) => plainName(segment) === plainName(word)))
  const othersWrite = all.some((other) =>
    other.subject.base.requests.some((one) => isWrite(one) && hostOf(one) === hostOf(request)),
  )
  if (!isItsRecord && !(othersWrite && (isWhole || !trial.isMadeUp))) return
  report(context, trial, {
    code: 'write-sends-only-reads',
    // What a stand-in said may have shown that there was nothing to do.
    isSure: isPlain(verb) && isItsRecord && !trial.isMadeUp,
    message: `It sends only ${shortLine(request)}, changes no file${success ? ', and succeeds' : ''}.`,
  })
}

export async function checkMethods(survey: Survey, all: Survey[]): Promise<void> {
  const { skill } = survey.subject
  if (looksReadOnly(skill)) checkReader(survey)
  // Some SDKs mark every tool as a write unless told otherwise.
  else if (!looksReadOnly({ ...skill, annotations: {} })) await checkWriter(survey, all)
}
