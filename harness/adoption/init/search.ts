import { GateError, messageOf } from '../../core/errors.ts'
import { groupBy } from '../../evidence/groups.ts'
import { clip } from '../../evidence/text.ts'
import { notInstalled } from '../../lexicon/runtimes.ts'
import { gistOf } from '../../reporters/format.ts'
import { projectFiles } from '../../system/project-files.ts'
import { describeTarget } from '../../system/target.ts'
import { urlOf, type Candidate } from './candidate.ts'
import { findModules } from './modules.ts'
import { findPrograms, findPythonMains } from './programs.ts'
import { standInFor, variablesAskedFor } from './stand-ins.ts'
import { findConfiguredServers, findLocalAddresses, usagesIn, type Usage } from './usages.ts'

const maxCandidates = 8
const maxModules = 4
const maxUsages = 3
const maxRetries = 4

/** What in a project may be its skill library, the likeliest first. Nothing is run. */
export function findCandidates(root: string): Candidate[] {
  const files = [...projectFiles(root)]
  const modules = findModules(root, files).map((target) => ({ target, folder: root }))
  const all: Candidate[] = [
    ...findConfiguredServers(root),
    ...findPrograms(root, files),
    ...modules.slice(0, maxModules),
    ...findPythonMains(root, files),
    ...modules.slice(maxModules),
    ...findLocalAddresses(root),
  ]
  return firstOfEach(all, ({ target }) => target)
}

const firstOfEach = <Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] =>
  Array.from(groupBy(items, (item) => JSON.stringify(keyOf(item))).values(), ([first]) => first!)

function withUsage(candidate: Candidate, { args, env }: Usage): Candidate {
  const { target } = candidate
  return {
    ...candidate,
    target: typeof target === 'string' ? target : { ...target, command: [...target.command, ...args] },
    env: { ...env, ...candidate.env },
  }
}

/** As the project documents it, then bare. */
function variantsOf(candidate: Candidate): Candidate[] {
  const { folder, words = [] } = candidate
  const url = urlOf(candidate)
  const isChosen = (word: string): boolean => word === words[0] || /stdio|^--transport/.test(word)
  const withWords = ({ args, env }: Usage): Usage => ({
    args: url ? words : args.some(isChosen) ? args : [...words, ...args],
    env,
  })
  const bare = { args: [], env: {} }
  const documented = firstOfEach((folder ? usagesIn(folder) : []).map(withWords), ({ args }) => args)
  const usages = [...documented.slice(0, maxUsages), withWords(bare), ...(url ? [] : [bare])]
  return firstOfEach(
    usages.map((usage) => withUsage(candidate, usage)),
    ({ target, env }) => [target, env],
  )
}

/** What a server's own complaint says to try next. */
function amended(candidate: Candidate, failure: string): Candidate | undefined {
  const missing = variablesAskedFor(failure).filter((name) => !(name in (candidate.env ?? {})))
  if (missing.length > 0)
    return withUsage(candidate, {
      args: [],
      env: Object.fromEntries(missing.map((name) => [name, standInFor(name)])),
    })
  const { target } = candidate
  if (typeof target === 'string' || target.url || /stdio/.test(describeTarget(target))) return undefined
  const words = /--transport\b.*\bstdio\b/.test(failure)
    ? ['--transport', 'stdio']
    : (/--stdio\b|(?<=^[\s│|]+)stdio(?= {2})/m.exec(failure) ?? [])
  return words.length > 0 ? withUsage(candidate, { args: [...words], env: {} }) : undefined
}

/** What `start` gives for the first candidate that starts. It is told why the likelier ones did not. */
export async function firstThatStarts<Result>(
  candidates: readonly Candidate[],
  start: (candidate: Candidate, failures: string) => Promise<Result>,
  signal: AbortSignal | undefined,
): Promise<Result> {
  const failures: string[] = []
  for (const candidate of candidates.slice(0, maxCandidates)) {
    let failure = ''
    for (const variant of variantsOf(candidate)) {
      let attempt: Candidate | undefined = variant
      for (let retries = 0; attempt && retries <= maxRetries; retries++) {
        try {
          return await start(attempt, failures.join(''))
        } catch (error) {
          if (signal?.aborted) throw error
          failure = messageOf(error)
          attempt = notInstalled.test(failure) ? undefined : amended(attempt, failure)
        }
      }
      // Each further try at one that never answers would cost the whole wait again.
      if (notInstalled.test(failure) || failure.includes('"startTimeout"')) break
    }
    const fitsAdvice = notInstalled.test(failure) || typeof candidate.target === 'string'
    const lines = [
      describeTarget(candidate.target),
      clip(gistOf(failure).replace('\n', ' '), 400),
      fitsAdvice && candidate.advice,
    ]
    failures.push(`\n  ${lines.filter(Boolean).join('\n    ')}`)
  }
  const naming = 'Name it: "skillgate init ./tools.ts", or "skillgate init -- node server.js".'
  throw new GateError(
    failures.length > 0
      ? `No skill library here would start. These look like one:${failures.join('')}\nIs it another? ${naming}`
      : `No skill library was found here. ${naming}`,
  )
}
