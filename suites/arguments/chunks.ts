import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Answered, Sender } from './sender.ts'
import type { Trial } from './trial.ts'

const maxChunk = 256
/** The budget is looked at between chunks, so one should take about this long at most. */
const chunkMs = 1000

function take(trials: Iterator<Trial>, count: number): Trial[] {
  const chunk: Trial[] = []
  while (chunk.length < count) {
    const next = trials.next()
    if (next.done) break
    chunk.push(next.value)
  }
  return chunk
}

/**
 * Sends trials until they or the time run out, and says whether all were sent. While the library works on one
 * chunk, the answers to the last are judged and the next is made.
 */
export async function sendInChunks(
  trials: Iterable<Trial>,
  sender: Sender,
  { budgetMs, oneByOne }: { budgetMs: number; oneByOne: boolean },
  judge: (original: Trial, answered: Answered) => void,
): Promise<boolean> {
  const source = trials[Symbol.iterator]()
  const started = performance.now()
  const least = oneByOne ? 2 : 64
  let [chunk, size, sent] = [take(source, least), least, 0]
  let judgeLast = (): void => {}
  while (chunk.length > 0 && performance.now() - started <= budgetMs) {
    const current = chunk
    const answering = sender.send(current)
    // The calls are written at the end of this turn.
    if (!oneByOne) await nextTurn()
    judgeLast()
    chunk = take(source, size)
    const answers = await answering
    judgeLast = () => answers.forEach((answered, at) => judge(current[at] as Trial, answered))
    sent += current.length
    size = Math.max(least, Math.min(maxChunk, Math.floor((chunkMs * sent) / (performance.now() - started))))
  }
  judgeLast()
  return chunk.length === 0
}
