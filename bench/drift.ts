// npx jiti bench/drift.ts
// The time that the drift suite takes on an unchanged contract, and on one in which every skill is narrowed.
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { x } from 'tinyexec'
import type { JsonObject } from '../harness/core/json.ts'
import type { Report } from '../harness/core/report.ts'
import { packageFile, readData, writeText } from '../harness/system/files.ts'

const folder = await mkdtemp(join(tmpdir(), 'skillgate-bench-'))

function skillOf(index: number, maxLength: number): JsonObject {
  const properties = {
    [`id${index}`]: { type: 'string', pattern: '^[a-z]+$' },
    limit: { anyOf: [{ type: 'integer', minimum: 1 }, { type: 'null' }] },
    tags: { type: 'array', items: { type: 'object', properties: { name: { type: 'string', maxLength } } } },
  }
  return { name: `skill_${index}`, inputSchema: { type: 'object', properties, required: [`id${index}`] } }
}

async function skillgate(count: number, maxLength: number, ...words: string[]): Promise<void> {
  const skills = JSON.stringify(Array.from({ length: count }, (_, index) => skillOf(index, maxLength)))
  await writeText(
    join(folder, 'skills.mjs'),
    `export default { skills: () => ${skills}, call: () => 'done' }`,
  )
  const bin = packageFile('dist/harness/cli/bin.js')
  await x(process.execPath, [bin, ...words, 'skills.mjs'], { nodeOptions: { cwd: folder } })
}

for (const count of [100, 1000]) {
  await skillgate(count, 20, 'lock')
  for (const [label, maxLength] of Object.entries({ unchanged: 20, narrowed: 10 })) {
    await skillgate(count, maxLength, 'run', '--suite', 'drift')
    const { suites, findings } = (await readData(join(folder, 'reports/report.json'))) as Report
    const { durationMs } = suites.find(({ name }) => name === 'drift')!
    console.log(`${count} skills, ${label}: ${Math.round(durationMs)} ms, ${findings.length} findings`)
  }
}
await rm(folder, { recursive: true })
