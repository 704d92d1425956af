import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, inject, test } from 'vitest'
import { parse } from 'yaml'
import { configSchema } from '../../harness/core/settings/index.ts'
import { codeBlocks } from '../support/docs.ts'
import { codesOf, project, skillgate } from '../support/gate.ts'
import { frameworkProject } from './project.ts'

const rooms = `import { http, HttpResponse } from 'msw'
export default [http.get('https://rooms.example/', () => HttpResponse.json({ rooms: ['Oslo'] }))]`

async function gate(target, config) {
  const cwd = frameworkProject({
    [target]: readFileSync(join(import.meta.dirname, 'libraries', target), 'utf8'),
    'rooms.mjs': rooms,
    'skillgate.config.json': { target, upstreams: ['rooms.mjs'], ...config },
  })
  const { report } = await skillgate(['run'], { cwd })
  expect(report.problems).toEqual([])
  return report
}

const say = (message) => ({ skill: 'book_room', args: { user_id: 'kim', message } })

test.for([
  ['', 'http', ['sessions', 'tracing'], []],
  ['no-status', 'grpc', ['tracing'], ['list_rooms failure-not-traced']],
  ['in-memory', 'http', ['sessions'], ['book_room conversation-lost']],
  ['one-thread', 'http', ['sessions'], ['book_room conversation-leak']],
])(
  'LangGraph and the Python SDK, with the defect "%s", over %s',
  async ([DEFECT, TRANSPORT, suites, errors]) => {
    const report = await gate('with_langgraph.py', {
      python: inject('python').newest,
      suites,
      readOnly: ['list_rooms'],
      env: { DEFECT, TRANSPORT, DATA_DIR: '{scratch}' },
      cases: [
        {
          session: 'user_id',
          steps: [say('the budget'), say('Friday'), { ...say('yes'), expect: { contains: 'Booked' } }],
        },
      ],
    })
    expect(codesOf(report)).toEqual(errors)
  },
)

test.for(['http/protobuf', 'http/json', 'grpc'])('the Node SDK over %s', async (protocol) => {
  const report = await gate('opentelemetry.mjs', {
    suites: ['tracing'],
    tracing: { exportTimeout: '3s' },
    env: { OTEL_EXPORTER_OTLP_PROTOCOL: protocol, ROOMS_TOKEN: 'rooms-5f1c9a7e3b8d2046' },
  })
  expect([codesOf(report), codesOf(report, 'warning')]).toEqual([
    ['left_open span-left-open', 'no_status failure-not-traced', 'tells_secret secret-in-span'],
    [],
  ])
})

test('README.zh-CN.md leads to a finding, and its fix to SHIP', async () => {
  const blocks = codeBlocks('README.zh-CN.md')
  const [library, fix] = blocks.filter(({ lang }) => lang === 'python').map(({ text }) => text)
  const run = (source) =>
    skillgate(['run', 'tools.py', '--python', inject('python').newest], {
      cwd: project({ 'tools.py': source }),
    })
  expect(codesOf((await run(library)).report)).toEqual(['get_order raw-error'])
  expect(await run(library.replace(/.*$/, fix))).toMatchObject({ exitCode: 0, report: { findings: [] } })
  expect(() => configSchema.parse(parse(blocks.find(({ lang }) => lang === 'yaml').text))).not.toThrow()
})
