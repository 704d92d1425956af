import { wordsOf } from '../../../harness/evidence/text.ts'
import { aboutRecord } from '../../../harness/lexicon/failures.ts'
import {
  promisesRetry,
  wayOn,
  signIn,
  clearsInput,
  tellsOfOutage,
  aService,
  blamesInput,
  aWait,
} from '../../../harness/lexicon/messages.ts'
import type { Trouble } from '../failure.ts'
import { areFew, type ParsedMessage } from './reading.ts'
import { doubt, sure, type Remark } from './remark.ts'

const unread = (criterion: string): Remark => ({
  unchecked: `${criterion} (the rubric does not read this language)`,
})

export function retryPromise({ prose }: ParsedMessage): Remark {
  return promisesRetry.test(prose)
    ? sure('error-promises-retry', 2, 'says that the call will be retried by itself')
    : undefined
}

export function offersWayOn(prose: string): boolean {
  return wayOn.test(prose) || signIn.test(prose)
}

export function namesCause(prose: string): boolean {
  return [clearsInput, tellsOfOutage, aService].some((phrase) => phrase.test(prose))
}

/** Whether the message says that the input was not at fault. Naming the service that was will do. */
export function cause({ prose, understood }: ParsedMessage): Remark {
  if (clearsInput.test(prose)) return undefined
  if (blamesInput.test(prose) || aboutRecord.test(prose))
    return (tellsOfOutage.test(prose) ? doubt : sure)(
      'error-blames-input',
      2,
      'blames the input, which was good',
    )
  const omission = 'does not say that the input was fine'
  if (namesCause(prose)) return doubt('error-omits-cause', 4, omission)
  return understood ? doubt('error-omits-cause', 3, omission) : unread('whether it says what was at fault')
}

/** Whether the message gives the next step that this trouble calls for. */
export function nextStep({ prose, understood }: ParsedMessage, trouble: Trouble | undefined): Remark {
  const code = 'error-no-way-on'
  // Digits read the same in every language.
  if (trouble === '429')
    return aWait.test(prose)
      ? undefined
      : (understood ? sure : doubt)(code, 3, 'does not say how long to wait')
  const needsSignIn = trouble === '401'
  if (needsSignIn ? signIn.test(prose) : offersWayOn(prose)) return undefined
  // In any language it takes a few words to say what failed and what to do.
  if (!understood)
    return areFew(wordsOf(prose))
      ? doubt(code, 3, 'is too short to say what to do next')
      : unread('the way on')
  return sure(code, 3, needsSignIn ? 'does not say to sign in again' : 'does not say what to do next')
}
