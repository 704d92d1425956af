import { placeOf } from '../../../harness/core/json.ts'
import { aboutRecord } from '../../../harness/lexicon/failures.ts'
import { someRule, ownsUp, anExample, opensWithOwnSubject } from '../../../harness/lexicon/messages.ts'
import { statusCode } from '../../../harness/lexicon/runtimes.ts'
import type { Culprit, ErrorMessage, Trouble } from '../failure.ts'
import { field } from './field.ts'
import { leaks } from './leaks.ts'
import { cause, namesCause, nextStep, offersWayOn, retryPromise } from './outage.ts'
import { read, type ParsedMessage } from './reading.ts'
import { doubt, sure, type Remark, type Shortcoming } from './remark.ts'
import { omittedRule, statesRule } from './rule.ts'

export interface Assessment {
  /** From 1 to 5. A message with an unchecked criterion gets at most 4. */
  grade: number
  /** The sure ones first, and of those the worst. */
  shortcomings: Shortcoming[]
  unchecked: string[]
}

const saysNothing = 'says only that something failed'

function badInput(message: ParsedMessage, culprit: Culprit | undefined, args: unknown): Remark[] {
  if (!culprit)
    return [...withoutContext(message), { unchecked: 'the field and what it takes (no field is given)' }]
  const stated = statesRule(message.prose, culprit)
  const naming = field(message, culprit, args, stated)
  const isEmpty =
    message.ownWords.length === 0 && !stated && !someRule.test(message.prose.replace(statusCode, ''))
  // A quoted value is no more than an echo when there is nothing beside it.
  if (isEmpty && naming?.code === 'error-omits-field') {
    const remark = culprit.broken?.keyword === 'additionalProperties' ? doubt : sure
    return [
      remark('error-says-nothing', 1, `${saysNothing}, and not that ${placeOf(culprit.path)} was wrong`),
    ]
  }
  return [naming, stated ? undefined : omittedRule(message, culprit, args)]
}

function serviceDown(message: ParsedMessage, trouble: Trouble | undefined): Remark[] {
  const blame = cause(message)
  if (blame && 'code' in blame && blame.sure) return [blame]
  if (message.ownWords.length === 0 && !namesCause(message.prose))
    return [sure('error-says-nothing', 1, saysNothing)]
  return [retryPromise(message), blame, nextStep(message, trouble)]
}

/** Of an exception that nobody foresaw there is little to say, so plain words are enough. */
function exception(message: ParsedMessage): Remark[] {
  const { prose, ownWords } = message
  if (!/\p{L}/u.test(prose)) return [sure('error-says-nothing', 1, 'is empty')]
  if (offersWayOn(prose)) return [retryPromise(message)]
  const isBare = ownWords.length === 0 && !namesCause(prose) && !ownsUp.test(prose)
  return [
    retryPromise(message),
    isBare
      ? doubt('error-says-nothing', 3, saysNothing)
      : doubt('error-no-way-on', 4, 'does not say what to do next'),
  ]
}

/** What holds for a message whatever caused it. */
function withoutContext(message: ParsedMessage): Remark[] {
  const { ownWords, understood } = message
  const prose = message.prose.replace(statusCode, '')
  if (ownWords.length === 0 && !namesCause(prose) && !opensWithOwnSubject.test(prose)) {
    // With the failure unknown, it may be all that can be said of an exception, or lack only the field.
    const mayDo = (ownsUp.test(prose) && offersWayOn(prose)) || /\d/.test(prose)
    return [(mayDo ? doubt : sure)('error-says-nothing', 1, saysNothing)]
  }
  const guides = offersWayOn(prose) || [someRule, anExample, aboutRecord].some((phrase) => phrase.test(prose))
  return [
    retryPromise(message),
    guides || !understood ? undefined : doubt('error-no-way-on', 3, 'gives no rule, example or next step'),
  ]
}

function remarksOn(failure: ErrorMessage): Remark[] {
  const message = read(failure)
  switch (failure.cause.kind) {
    case 'input':
      return badInput(message, failure.cause.culprit, failure.args)
    case 'service':
      return serviceDown(message, failure.cause.trouble)
    case 'exception':
      return exception(message)
    case 'unknown':
      return [...withoutContext(message), { unchecked: 'whether it fits the failure (no kind is given)' }]
  }
}

/** A message is looked at to see whether it is relevant, and again to be graded. */
const assessed = new WeakMap<ErrorMessage, Assessment>()

/** Grades a message by fixed rules, with no model. */
export function assess(failure: ErrorMessage): Assessment {
  const known = assessed.get(failure)
  if (known) return known
  const remarks = [leaks(failure), ...remarksOn(failure)].filter((remark) => remark !== undefined)
  const unchecked = remarks.flatMap((remark) => ('unchecked' in remark ? remark.unchecked : []))
  const shortcomings = remarks
    .filter((remark) => 'code' in remark)
    .sort((a, b) => Number(b.sure) - Number(a.sure) || a.grade - b.grade)
  const grade = Math.min(unchecked.length > 0 ? 4 : 5, ...shortcomings.map((each) => each.grade))
  const assessment = { grade, shortcomings, unchecked }
  assessed.set(failure, assessment)
  return assessment
}
