import type { Finding, Location } from '../core/finding.ts'
import { mapStrings } from '../core/json.ts'
import type { SuiteContext } from '../core/suite.ts'
import { templateOf } from '../evidence/text.ts'
import { unvalidated } from './grouping.ts'
import { ownFrameIn } from './stack.ts'

/** These show in the answer to one call, and mostly come of an exception. */
const thrownCodes = new Set([
  'raw-error',
  'stack-trace',
  'secret-leak',
  'error-leaks-internals',
  'error-says-nothing',
])
const validationHint =
  'This input breaks the schema. Check every call against its schema before the handler runs, and refuse in words that name the field.'
const budgetMs = 5000
const comparedLength = 40

/** A running instance of the library. `expand` turns the placeholders in a stored input back into its values. */
export interface Instance {
  context: SuiteContext
  expand(text: string): string
}

const lettersOf = (text: string): string => text.replace(/[^\p{L}]/gu, '')

/**
 * Makes the call again, with its exceptions watched: servers and frameworks catch them, and pass on no stack. The one
 * whose message is in the answer is the one. Where the answer hides it, the last is.
 */
async function stacksOf(
  { context: { library, coverage, secrets }, expand }: Instance,
  { skill = '', code, input, observed = '' }: Finding,
): Promise<string[]> {
  const args = mapStrings(input, expand)
  const { result: outcome, thrown } = await coverage.watchThrows(() => library.call({ skill, args }))
  const gist = (text: string): string => lettersOf(templateOf(text)).slice(0, 2 * comparedLength)
  // By now the state may be another, and so may the answer.
  if (gist(outcome.text) !== gist(expand(observed))) return []
  const answer = lettersOf(outcome.text.slice(0, 4000))
  const told = thrown.filter(({ message }) => {
    const words = lettersOf(secrets.mask(message)).slice(0, comparedLength)
    return words !== '' && answer.includes(words)
  })
  const hidden = code !== 'secret-leak' && outcome.kind !== 'ok' ? thrown.slice(-1) : []
  const own = outcome.kind === 'threw' && outcome.stack ? [outcome.stack] : []
  return [...told.map(({ stack }) => stack), ...own, ...hidden.map(({ stack }) => stack)]
}

/** Gives a suite's findings the line that threw, while the instances that showed them are still up. */
export async function findThrowSites(
  instances: readonly Instance[],
  findings: readonly Finding[],
): Promise<void> {
  const { context, expand } = instances[0]!
  const { library, coverage, settings, signal, launcher } = context
  const hasStack = ({ code }: Finding): boolean => thrownCodes.has(code) || /crash|^died-/.test(code)
  const open = findings.filter((finding) => !finding.location && hasStack(finding))
  if (open.length === 0) return
  await Promise.all(instances.map((instance) => instance.context.coverage.take()))
  const measured = new Set(coverage.files().map(({ file }) => file))
  const siteIn = (stacks: string[]): Location | undefined => {
    for (const stack of stacks) {
      const site = ownFrameIn(
        stack.replaceAll(launcher.locate(settings.root), settings.root),
        settings.root,
        measured,
      )
      if (site) return site
    }
    return undefined
  }
  const deadline = performance.now() + budgetMs
  const pastSchema = new Set<Finding>()
  for (const finding of open) {
    const skill = library.callable.find(({ name }) => name === finding.skill)
    const args = mapStrings(finding.input, expand)
    finding.location = siteIn([finding.observed ?? ''])
    if (!skill || args === undefined || !thrownCodes.has(finding.code)) continue
    if (finding.code === 'raw-error' && !context.inputs(skill).isValid(args)) pastSchema.add(finding)
    const canTell = measured.size > 0 || !library.info.mcp
    for (const instance of canTell ? instances : []) {
      if (finding.location || signal.aborted || performance.now() > deadline) break
      finding.location = siteIn(await stacksOf(instance, finding))
    }
  }
  // Validation would cure these wherever they throw, unless valid input reaches that line too.
  const keyOf = ({ location }: Finding): string | undefined => location && JSON.stringify(location)
  const reachedByValid = new Set(open.filter((finding) => !pastSchema.has(finding)).map(keyOf))
  for (const finding of pastSchema)
    if (finding.cause === undefined && !(finding.location && reachedByValid.has(keyOf(finding))))
      Object.assign(finding, { cause: unvalidated, hint: validationHint })
}
