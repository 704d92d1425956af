// Runs the errors and selection suites on the reference library, with a small model on a local server.
// Usage: npx jiti bench/local-model.ts MODEL BASE_URL
import { reservePort } from '../harness/system/ports.ts'
import { x } from 'tinyexec'
import { executeRun } from '../harness/cli/execute.ts'
import type { Config } from '../harness/core/settings/index.ts'
import { packageFile } from '../harness/system/files.ts'

const [model, baseUrl] = process.argv.slice(2)
if (!model || !baseUrl) throw new Error('Usage: npx jiti bench/local-model.ts MODEL BASE_URL')

const port = String((await reservePort()).port)
const calendar = x(
  process.execPath,
  ['--import', 'jiti/register', 'fixtures/assistant/calendar/service.ts'],
  {
    nodeOptions: { cwd: packageFile(), env: { PORT: port } },
  },
)
const calendarUrl = `http://127.0.0.1:${port}`
while (!(await fetch(`${calendarUrl}/health`).catch(() => undefined))) {
  if (calendar.exitCode !== undefined) throw new Error('The calendar service did not start.')
  await new Promise((resolve) => setTimeout(resolve, 100))
}

const overrides: Config = {
  target: 'fixtures/assistant/adapter.ts',
  suites: ['errors', 'selection'],
  allow: '*',
  env: { CALENDAR_URL: calendarUrl },
  seed: 1,
  out: 'reports/local-model',
  judge: {
    model,
    baseUrl,
    cache: 'reports/local-model/answers.json',
    // A small model may fail calibration, and the other figures are wanted all the same.
    advisory: true,
    toolCalls: 'prompt',
    samples: 1,
    concurrency: 1,
    maxOutputTokens: 160,
    timeout: '5m',
  },
  errors: { repairs: 5 },
  selection: { prompts: 'fixtures/selection/prompts.yaml', repeats: 1 },
}

try {
  process.exitCode = await executeRun({ configFile: false, root: packageFile(), overrides })
} finally {
  calendar.kill()
}
