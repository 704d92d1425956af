import { setImmediate as nextTurn } from 'node:timers/promises'

const maxChunk = 256
/** The budget is looked at between chunks, so one should take about this long at most. */
const chunkMs = 1000
/** Under a smaller budget, even the first chunk must be small. */
const ampleBudgetMs = 10_000

export interface Conveyor<Item, Answer> {
  /** One answer for each item, in order. */
  send(chunk: readonly Item[]): Promise<Answer[]>
  /** Must send nothing, since the next chunk is under way. */
  judge(item: Item, answer: Answer): void
  budgetMs?: number
  /** The items go one at a time, so a chunk of them may take long. */
  oneByOne?: boolean
}

export function take<Item>(items: Iterator<Item>, count: number): Item[] {
  const chunk: Item[] = []
  while (chunk.length < count) {
    const next = items.next()
    if (next.done) break
    chunk.push(next.value)
  }
  return chunk
}

/**
 * Sends items until they or the time run out, and says whether all were sent. While the library works on one
 * chunk, the answers to the last are judged and the next is made.
 */
export async function sendInChunks<Item, Answer>(
  items: Iterable<Item>,
  { send, judge, budgetMs = Infinity, oneByOne = false }: Conveyor<Item, Answer>,
): Promise<boolean> {
  const source = items[Symbol.iterator]()
  const started = performance.now()
  const least = oneByOne || budgetMs < ampleBudgetMs ? 2 : 64
  const wantedMs = Math.min(chunkMs, budgetMs / 8)
  let chunk = take(source, least)
  let size = least
  let sent = 0
  let judgeLast = (): void => {}
  while (chunk.length > 0 && (sent === 0 || performance.now() - started <= budgetMs)) {
    const current = chunk
    const answering = send(current)
    // The calls are written at the end of this turn.
    if (!oneByOne) await nextTurn()
    judgeLast()
    chunk = take(source, size)
    const answers = await answering
    judgeLast = () => answers.forEach((answer, at) => judge(current[at] as Item, answer))
    sent += current.length
    size = Math.max(least, Math.min(maxChunk, Math.floor((wantedMs * sent) / (performance.now() - started))))
  }
  judgeLast()
  return chunk.length === 0
}
