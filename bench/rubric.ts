// How often the rubric agrees with the labels of messages that it was not tuned on.
// Usage: npx jiti bench/rubric.ts
import { percent } from '../harness/evidence/percent.ts'
import { packageFile } from '../harness/system/files.ts'
import { readLines } from '../harness/system/lines.ts'
import { failureOf } from '../suites/errors/message-file.ts'
import { assess } from '../suites/errors/rubric/index.ts'

const lines = await readLines(packageFile('fixtures/errors/held-out.jsonl'))
const results = lines.map(({ text, line }) => {
  const entry = JSON.parse(text) as { message: string; label: 'good' | 'bad' }
  const { grade, shortcomings } = assess(failureOf(entry, `Line ${line}`))
  const isSure = shortcomings.some((each) => each.sure && each.grade < 4)
  return { ...entry, verdict: grade >= 4 ? 'pass' : isSure ? 'error' : 'warning' }
})

const disputed = results.filter(({ label, verdict }) => (label === 'good') !== (verdict === 'pass'))
for (const { label, verdict, message } of disputed) console.log(`${label}, but ${verdict}: ${message}`)

const row = (label: string): Record<string, number> =>
  Object.fromEntries(
    ['pass', 'warning', 'error'].map((verdict) => [
      verdict,
      results.filter((result) => result.label === label && result.verdict === verdict).length,
    ]),
  )
console.table({ good: row('good'), bad: row('bad') })
const agreed = results.length - disputed.length
console.log(`Agreement: ${agreed} of ${results.length} (${percent(agreed / results.length)})`)
