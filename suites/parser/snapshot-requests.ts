import type { Request } from '../../harness/core/call.ts'
import { GateError } from '../../harness/core/errors.ts'
import type { Context } from './codes.ts'
import { readCorpus } from './corpus.ts'
import { kinds } from './kinds/index.ts'
import { detectParser, requestFor } from './parsers.ts'
import { begin, finish, variantsOf } from './samples.ts'
import { builtInSubjects, originalsOf, ownSubjects } from './subjects.ts'

const mostOriginals = 12
const variants = 8
const longestText = 1500

/** The texts from which a snapshot of the library's parsers is chosen: the user's own, and some of every kind. */
export async function snapshotRequests(context: Context): Promise<{ kind: string; request: Request }[]> {
  const corpus = await readCorpus(context.settings.corpus, context.settings.root)
  const own = ownSubjects(context)
  const originals = [...own.slice(0, 2), ...builtInSubjects(context, own)]
    .flatMap((subject) =>
      originalsOf(subject)
        .filter(({ value }) => Object.keys(value).length > 0)
        .slice(0, 2),
    )
    .slice(0, mostOriginals)
  const requests: { kind: string; request: Request }[] = []
  for (const member of (['parseArguments', 'parse'] as const).filter(
    (name) => context.library.abilities[name],
  )) {
    for (const { text, skill = own[0]?.name ?? '', source } of corpus)
      requests.push({ kind: source, request: requestFor(member, text, skill) })
    // A parser that reads no call is for the parser suite to report.
    const parser = await detectParser(context, member, originals.slice(0, 3)).catch((error: unknown) => {
      if (!(error instanceof GateError)) throw error
    })
    for (const original of parser ? originals : []) {
      const stage = begin(original, parser!.dialect)
      const samples = [
        ...(stage ? [{ kind: `plain ${JSON.stringify(original.value)}`, sample: finish(stage) }] : []),
        ...kinds.flatMap((kind) =>
          variantsOf(stage, kind, variants).map((sample) => ({ kind: kind.id, sample })),
        ),
      ]
      for (const { kind, sample } of samples)
        if (sample.text.length <= longestText)
          requests.push({ kind, request: requestFor(member, sample.text, sample.subject.name) })
    }
  }
  return requests
}
