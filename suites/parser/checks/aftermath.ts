import { isDeepStrictEqual } from 'node:util'
import { describeOutcome } from '../defects.ts'
import { unreadable } from '../kinds/hostile.ts'
import { truncation } from '../kinds/truncation.ts'
import { plainValue } from '../kinds/valid.ts'
import { isStall, type Trial } from '../trial.ts'

/** Whether one well-formed call gets the same answer after itself, and after each kind of refusal. */
export async function checkAftermath(trial: Trial): Promise<boolean> {
  const { accepted, member } = trial.parser
  const [good, ...bad] = trial.generate(
    [plainValue, ...truncation, unreadable].map((kind) => ({ ...accepted, steps: [{ kind, variant: 0 }] })),
  )
  if (!good) return true
  const [first] = await trial.send([good])
  for (const earlier of [good, ...bad]) {
    const [between] = await trial.send([earlier])
    const stalls = [first, between].flatMap((result) => (result && isStall(result) ? result : []))
    await trial.report(stalls, (failure) => trial.defectOf(failure, plainValue))
    if (stalls.length > 0) return true

    const [again] = earlier === good ? [between] : await trial.send([good])
    if (!first || !again || isDeepStrictEqual(first.answer, again.answer)) continue
    trial.context.report({
      code: 'parser-keeps-state',
      message: `${member}() gave a well-formed call another answer after ${earlier === good ? 'the same call' : 'a malformed one'}. The input lists the texts in order.`,
      input: earlier === good ? [good.text, good.text] : [earlier.text, good.text],
      diff: [
        { label: 'at first', text: describeOutcome(first) },
        { label: 'afterwards', text: describeOutcome(again) },
      ],
    })
    return false
  }
  return true
}
