import type { Outcome } from '../../../harness/core/call.ts'
import type { KeylessCall } from '../../../harness/core/package.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { findRawError } from '../../../harness/oracle/raw-errors.ts'
import { templateOf } from '../../../harness/evidence/text.ts'
import { speaksOfKey } from '../../../harness/lexicon/messages.ts'
import { says } from '../../../harness/lexicon/language.ts'
import type { Code, Draft } from '../codes.ts'

type KeylessConduct =
  | { kind: 'clear' | 'goes-on' | 'unknown' }
  | { kind: 'unclear'; what: string; isDoubt?: boolean }

const emptiness = /\b(?:undefined|None)\b/

/** What a call without the key shows, beside the same call with it. */
function judge(key: string, withKey: Outcome, without: Outcome): KeylessConduct {
  const isSame = withKey.kind === without.kind && templateOf(withKey.text) === templateOf(without.text)
  // The guard stopped it on its way to its service, so it did not refuse.
  if (without.kind === 'withheld') return { kind: withKey.kind === 'withheld' ? 'goes-on' : 'unknown' }
  if (without.kind === 'ok') {
    const usesNothing = emptiness.test(without.text) && !emptiness.test(withKey.text)
    if (usesNothing) return { kind: 'unclear', what: 'goes on with no value for it and reports success' }
    return { kind: !isSame && without.text.includes(key) ? 'clear' : 'goes-on' }
  }
  // It fails on these arguments anyway, perhaps before it looks for the key.
  if (isSame) return { kind: 'unknown' }
  if (without.kind === 'timed-out') return { kind: 'unclear', what: 'never answers' }
  // Python's KeyError says only which key.
  const isBare = without.kind === 'threw' && !without.text.includes(' ')
  if (findRawError(isBare ? `${without.errorName}: ${without.text}` : without.text))
    return { kind: 'unclear', what: 'fails with a raw runtime error' }
  const namesKey = without.text.includes(key) ? 'yes' : says(speaksOfKey, without.text)
  if (namesKey !== 'yes')
    return {
      kind: 'unclear',
      what: 'fails without saying that a key is missing',
      isDoubt: namesKey === 'unknown',
    }
  if (without.kind !== 'crashed') return { kind: 'clear' }
  return { kind: 'unclear', what: 'names the key, but takes its whole package down', isDoubt: true }
}

interface KeyedCall {
  skill: string
  args: unknown
  withKey: Outcome
}

async function tryWithKeys(context: SuiteContext<Code>, skills: readonly Skill[]): Promise<KeyedCall[]> {
  const calls: KeyedCall[] = []
  for (const skill of skills) {
    const given = context.cases.find(({ steps }) => steps[0]?.skill === skill.name)?.steps[0]?.args
    const args = given ?? context.inputs(skill).plausible(1)[0]
    const call = { skill: skill.name, args }
    if (args && !context.library.permits(call))
      calls.push({ ...call, withKey: await context.library.call(call) })
  }
  return calls
}

function sendWithout(
  { library, settings }: SuiteContext<Code>,
  key: string,
  { skill, args }: KeyedCall,
): Promise<Outcome> {
  const request: KeylessCall = { kind: 'call', skill, args, withoutKey: key }
  // With a deadline of its own, a crash here does not count against the skill in later suites.
  return library.send(request, { timeoutMs: library.skill(skill)?.timeoutMs ?? settings.timeout })
}

/** The first skill that takes the key's absence badly, or else how each of them took it. */
async function tryWithout(
  context: SuiteContext<Code>,
  key: string,
  calls: readonly KeyedCall[],
): Promise<Draft | KeylessConduct['kind'][]> {
  const verdicts: KeylessConduct['kind'][] = []
  for (const keyed of calls) {
    const without = await sendWithout(context, key, keyed)
    const verdict = judge(key, keyed.withKey, without)
    if (verdict.kind !== 'unknown') context.count(1, keyed.skill)
    if (verdict.kind === 'unclear') {
      return {
        code: 'missing-key-unclear',
        skill: keyed.skill,
        place: key,
        severity: verdict.isDoubt ? 'warning' : 'error',
        message: `Without ${key}, it ${verdict.what}.`,
        input: keyed.args,
        observed: without.kind === 'threw' ? `${without.errorName}: ${without.text}` : without.text,
      }
    }
    verdicts.push(verdict.kind)
  }
  return verdicts
}

/** Calls each skill that may be called in an instance of its package that lacks one key. One finding a key. */
export async function* missingKeys(
  context: SuiteContext<Code>,
  label: string,
  skills: readonly Skill[],
  keys: readonly string[],
): AsyncGenerator<Draft> {
  const offered = skills.filter(({ disabled }) => !disabled)
  const calls = keys.length > 0 ? await tryWithKeys(context, offered) : []
  for (const key of keys) {
    const result = await tryWithout(context, key, calls)
    if (!Array.isArray(result)) yield result
    else if (calls.length > 0 && result.filter((kind) => kind === 'goes-on').length === offered.length) {
      const message = `The manifest requires ${key}, but no skill refuses to work without it.`
      yield { code: 'missing-key-unclear', place: key, severity: 'warning', message }
    } else if (!result.includes('clear')) {
      const why = calls.length === 0 ? 'none of its skills may be called' : 'no call was seen to depend on it'
      context.notChecked({ reason: `${label}: how it does without ${key} is unknown, since ${why}` })
    }
  }
}
