// Conversations in shapes that the Chinese fixture does not have.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { codesOf, project, skillgate } from './support/gate.ts'

const library = `
  import { setTimeout as sleep } from 'node:timers/promises'
  const drafts = new Map()
  const rooms = new Set()
  let [serial, current] = [0]
  const flows = {
    ticket: (said) => 'Ticket ' + ++serial + ' at ' + new Date().toISOString() + ' for ' + said.join(', '),
    chatty: (said) => ['Sure!', 'Right.', 'Got that.'][Math.floor(Math.random() * 3)] + ' So far: ' + said.join(', '),
    one_room: (said) => said.length < 2 ? 'Which room?' : rooms.has(said[1]) ? { error: 'That room is taken.' } : (rooms.add(said[1]), 'Booked.'),
    members: (said, user) => ['kim', 'lee'].includes(user) ? { said, balance: user === 'kim' ? 10 : 25 } : { error: 'No such user.' },
    numbered: (said, user) => ({ user, said }),
    issued: (said, user) => ({ thread: user, said }),
    async racy(said) { current = said; await sleep(20); return { said: current } },
    any_id: (said) => ({ said }),
  }
  const user = { numbered: { type: 'integer' }, any_id: { enum: ['kim', 'real-person'] } }
  export const tools = Object.keys(flows).map((name) => ({
    name,
    parameters: { type: 'object', properties: { user: user[name] ?? { type: 'string' }, text: { type: 'string' } } },
  }))
  export function execute(name, { user = crypto.randomUUID(), text }) {
    const said = drafts.get(name + user) ?? []
    if (said.at(-1) !== text) said.push(text)
    drafts.set(name + user, said)
    return flows[name]([...said], user)
  }`

const talk = (skill, user: unknown = 'kim', later = user) => ({
  session: 'user',
  steps: [
    { skill, args: { user, text: 'Budget review' }, as: 'first' },
    { skill, args: { user: later, text: 'Oslo room' } },
  ],
})

test('finds a race, passes what healthy conversations do, and talks as nobody who may be real', async () => {
  const issued = talk('issued', null, '{{first.thread}}')
  delete issued.steps[0].args.user
  const cases = [
    ...['ticket', 'chatty', 'one_room', 'members', 'racy', 'any_id'].map((skill) => talk(skill)),
    talk('numbered', 7),
    issued,
    { skill: 'members', args: { user: 'lee', text: 'Hello' } },
  ]
  const cwd = project({
    'lib.mjs': library,
    'skillgate.config.json': { target: 'lib.mjs', cases, sessions: { durable: false } },
  })
  const { report } = await skillgate(['run', '--suite', 'sessions', '--trace'], { cwd })
  expect([codesOf(report), codesOf(report, 'warning')]).toEqual([
    ['racy conversation-leak'],
    ['ticket turn-not-idempotent'],
  ])
  expect(JSON.stringify(report.suites.flatMap(({ gaps }) => gaps))).not.toContain('for several users')
  expect(readFileSync(join(cwd, 'reports/trace.jsonl'), 'utf8')).not.toContain('real-person')
})
