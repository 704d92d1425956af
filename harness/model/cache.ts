import { createHash } from 'node:crypto'
import { z } from 'zod'
import { writeText } from '../system/files.ts'
import { formatVersion, readStored } from '../system/stored.ts'

const stored = z.object({
  formatVersion: z.literal(formatVersion),
  answers: z.record(z.string(), z.unknown()),
})

/** A model's answers by the hash of their question, so that the file holds no prompt. */
export interface AnswerCache {
  get(key: string): unknown
  set(key: string, answer: unknown): void
  save(): Promise<void>
}

export function keyOf(question: unknown): string {
  return createHash('sha256').update(JSON.stringify(question)).digest('hex').slice(0, 32)
}

async function readAnswers(file: string | undefined): Promise<Record<string, unknown>> {
  const content = file ? await readStored(file, stored, 'delete it to ask the model again') : undefined
  return content?.answers ?? {}
}

/** Without a file, answers are kept for this run only. */
export async function openCache(file: string | undefined): Promise<AnswerCache> {
  const answers = new Map(Object.entries(await readAnswers(file)))
  let changed = false
  return {
    get: (key) => answers.get(key),
    set(key, answer) {
      answers.set(key, answer)
      changed = true
    },
    async save() {
      if (!file || !changed) return
      // Another shard may have written since we read. Sorted keys keep the file's diffs small.
      const merged = Object.entries({ ...(await readAnswers(file)), ...Object.fromEntries(answers) })
      const sorted = Object.fromEntries(merged.sort(([a], [b]) => (a < b ? -1 : 1)))
      await writeText(file, `${JSON.stringify({ formatVersion, answers: sorted }, null, 2)}\n`)
      changed = false
    },
  }
}
