import type { Model } from '../core/model.ts'
import type { SuiteContext } from '../core/suite.ts'
import { plural } from '../evidence/text.ts'

/** What the model has cost since this was last asked, as a sentence. */
export function describeUsage(model: Model): string {
  const { requests, cached, inputTokens, outputTokens } = model.takeUsage()
  const tokens = `${plural(inputTokens, 'input token')} and ${plural(outputTokens, 'output token')}`
  return `${model.name}: ${plural(requests, 'request')}, ${tokens}; ${plural(cached, 'answer')} from the cache.`
}

/** Runs a suite's work with the model. However it ends, what was paid for is kept and the cost is shown. */
export async function spending(
  context: Pick<SuiteContext, 'show' | 'onInterrupt'>,
  model: Model,
  work: () => Promise<void>,
): Promise<void> {
  context.onInterrupt(() => {
    model.stop()
    return model.save()
  })
  try {
    await work()
  } finally {
    await model.save()
    context.show({ kind: 'note', text: describeUsage(model) })
  }
}
