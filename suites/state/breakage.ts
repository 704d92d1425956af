import type { Exchange } from '../../harness/core/call.ts'
import { distinct } from '../../harness/evidence/groups.ts'
import { type Survey, writeOne } from '../../harness/inference/read-backs/index.ts'
import { isBusy, isMalfunction } from '../../harness/oracle/classifier.ts'
import type { Failure, StateContext } from './context.ts'
import { read, templatesOf } from './readings.ts'
import type { TestCase } from './test-case.ts'

/** A file that is still being written can be read again within this time. */
const patienceMs = 300

/** Ends a check, since nothing more can be learnt from the store. */
export class BrokenStore extends Error {
  readonly writer: Survey
  readonly failure: Failure

  constructor(writer: Survey, failure: Failure) {
    super(failure.message)
    this.writer = writer
    this.failure = failure
  }
}

/** A read that worked and now fails even for a new, plain record. One that merely lost an old record does not count. */
function findBreakage(context: StateContext, writer: Survey): Promise<Exchange | undefined> {
  const templates = templatesOf(context, writer).filter(({ skill }) => skill !== writer.skill)
  const look = async (): Promise<Exchange | undefined> => {
    const readings = await read(context, templates, [(await writeOne(context, writer)) ?? writer.first])
    const broken = readings.find(
      ({ view, answer }) =>
        isMalfunction(answer) || (view.bindings.length === 0 && answer.kind !== 'ok' && !isBusy(answer)),
    )
    return broken && { call: broken.call, outcome: broken.answer }
  }
  return context.scheduler.eventually(look, (broken) => (broken ? 1 : 0), patienceMs)
}

/** For when a read has failed after the test's last step. `known` is a read that is broken in any case. */
export async function throwIfBroken(
  test: TestCase,
  writer: Survey,
  cause: string,
  { known, place }: { known?: Exchange; place?: string } = {},
): Promise<void> {
  const broken = (await findBreakage(test.context, writer)) ?? known
  if (!broken) return
  const message = `After ${cause}, ${broken.call.skill} fails, though it worked before.`
  throw new BrokenStore(
    writer,
    test.withEvidence({ code: 'store-broken', place, message, observed: broken.outcome.text }),
  )
}

/** Reports a store that has broken, and gives later checks a working one if it can. Any other error is thrown on. */
export async function recover(context: StateContext, error: unknown): Promise<void> {
  if (!(error instanceof BrokenStore)) throw error
  const { writer, failure } = error
  context.report(failure)
  await context.reset()
  await reopen(context, [writer], 'its store stays broken')
}

/**
 * A restart may close what reads depend on, such as a document, and exploring has learnt which calls open it. No later
 * write may be blamed for a read that fails even so. Writers with the same reads are tried as one.
 */
export async function reopen(context: StateContext, writers: readonly Survey[], why: string): Promise<void> {
  for (const writer of distinct(writers, ({ views }) => views.map(({ skill }) => skill.name))) {
    if (!(await findBreakage(context, writer))) continue
    for (const { skill } of writer.views) await context.knowledge.fresh(skill)
    if (!(await findBreakage(context, writer))) continue
    context.notChecked({ skill: writer.skill.name, reason: `${why}, so its later checks were left out` })
    const unreadable = new Set(writer.views.map(({ skill }) => skill))
    for (const other of context.writers) {
      if (other !== writer && !other.views.some(({ skill }) => unreadable.has(skill))) continue
      other.views = []
      context.gauges.delete(other.skill.name)
    }
  }
}
