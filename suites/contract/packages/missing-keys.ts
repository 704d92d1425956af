import type { Outcome } from '../../../harness/core/call.ts'
import type { KeylessCall } from '../../../harness/core/package.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { findRawError } from '../../../harness/evidence/raw-errors.ts'
import { templateOf } from '../../../harness/evidence/text.ts'
import type { Code, Draft } from '../codes.ts'

type Verdict =
  | { kind: 'clear' | 'not-needed' | 'unknown' }
  | { kind: 'unclear'; what: string; isDoubt?: boolean }

const speaksOfKey = /\b(?:api[ _-]?)?(?:keys?|tokens?|credentials?|secrets?)\b|not configured/i
const emptiness = /\b(?:undefined|None)\b/

/** What a call without the key shows, beside the same call with it. */
function judge(key: string, withKey: Outcome, without: Outcome): Verdict {
  const isSame = withKey.kind === without.kind && templateOf(withKey.text) === templateOf(without.text)
  if (without.kind === 'withheld') return { kind: 'unknown' }
  if (without.kind === 'ok') {
    const usesNothing = emptiness.test(without.text) && !emptiness.test(withKey.text)
    if (usesNothing) return { kind: 'unclear', what: 'goes on with no value for it and reports success' }
    return { kind: !isSame && without.text.includes(key) ? 'clear' : 'not-needed' }
  }
  // It fails on these arguments anyway, perhaps before it looks for the key.
  if (isSame) return { kind: 'unknown' }
  if (without.kind === 'timed-out') return { kind: 'unclear', what: 'never answers' }
  // Python's KeyError says only which key.
  const isBare = without.kind === 'threw' && !without.text.includes(' ')
  if (findRawError(isBare ? `${without.errorName}: ${without.text}` : without.text))
    return { kind: 'unclear', what: 'fails with a raw runtime error' }
  if (!without.text.includes(key) && !speaksOfKey.test(without.text))
    return { kind: 'unclear', what: 'fails without saying that a key is missing' }
  if (without.kind !== 'crashed') return { kind: 'clear' }
  return { kind: 'unclear', what: 'names the key, but takes its whole package down', isDoubt: true }
}

interface Trial {
  skill: string
  args: unknown
  withKey: Outcome
}

async function tryWithKeys(context: SuiteContext<Code>, skills: readonly Skill[]): Promise<Trial[]> {
  const trials: Trial[] = []
  for (const skill of skills.filter(({ disabled }) => !disabled)) {
    const given = context.cases.find(({ steps }) => steps[0]?.skill === skill.name)?.steps[0]?.args
    const args = given ?? context.inputs(skill).plausible(1)[0]
    const call = { skill: skill.name, args }
    if (args && !context.library.permits(call))
      trials.push({ ...call, withKey: await context.library.call(call) })
  }
  return trials
}

/** Calls each skill that may be called in an instance of its package that lacks one key. One finding a key. */
export async function* missingKeys(
  context: SuiteContext<Code>,
  label: string,
  skills: readonly Skill[],
  keys: readonly string[],
): AsyncGenerator<Draft> {
  const { library, settings } = context
  const trials = keys.length > 0 ? await tryWithKeys(context, skills) : []
  for (const key of keys) {
    const verdicts: Verdict['kind'][] = []
    for (const { skill, args, withKey } of trials) {
      const request: KeylessCall = { kind: 'call', skill, args, withoutKey: key }
      // With a deadline of its own, a crash here does not count against the skill in later suites.
      const without = await library.send(request, {
        timeoutMs: library.skill(skill)?.timeoutMs ?? settings.timeout,
      })
      const verdict = judge(key, withKey, without)
      verdicts.push(verdict.kind)
      if (verdict.kind !== 'unknown') context.count(1, skill)
      if (verdict.kind !== 'unclear') continue
      yield {
        code: 'missing-key-unclear',
        skill,
        place: key,
        severity: verdict.isDoubt ? 'warning' : 'error',
        message: `Without ${key}, it ${verdict.what}.`,
        input: args,
        observed: without.kind === 'threw' ? `${without.errorName}: ${without.text}` : without.text,
      }
      break
    }
    if (verdicts.includes('clear') || verdicts.includes('unclear')) continue
    const why = trials.length === 0 ? 'none of its skills may be called' : 'no call was seen to depend on it'
    context.notChecked({ reason: `${label}: how it does without ${key} is unknown, since ${why}` })
  }
}
