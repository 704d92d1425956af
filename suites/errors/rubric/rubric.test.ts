import { describe, expect, test } from 'vitest'
import type { Cause, Culprit } from '../failure.ts'
import { assess } from './index.ts'

/** "pass", or the severity and code of the finding at the default threshold. */
function verdictOn(text: string, cause: Cause, args?: unknown) {
  const { grade, shortcomings } = assess({ text, cause, args, skill: 'create_event' })
  const fault = shortcomings.find((each) => each.grade < 4)
  return grade >= 4 ? 'pass' : `${fault!.sure ? 'error' : 'warning'} ${fault!.code.replace('error-', '')}`
}

function broke(
  name: string,
  keyword: string,
  schema: Record<string, unknown>,
  more: Partial<Culprit> = {},
): Cause {
  const others = ['title', 'start_time', 'duration_minutes', 'room'].filter((other) => other !== name)
  const broken = { keyword, expected: schema[keyword] }
  return { kind: 'input', culprit: { path: [name], schema, broken, others, ...more } }
}

const minutes = { type: 'integer', minimum: 15, maximum: 1440 }
const text = { type: 'string', minLength: 1, maxLength: 100 }

describe('a number below its minimum', () => {
  const args = { title: 'Lunch', duration_minutes: 14 }
  test.each([
    ['duration_minutes must be between 15 and 1440', 'pass'],
    ['Duration minutes: 15-1440', 'pass'],
    ['durationMinutes must be greater than 14', 'pass'],
    ['The duration has to be at least 15 minutes.', 'pass'],
    ['A meeting cannot be shorter than 15 minutes.', 'pass'],
    ['Invalid duration_minutes. Example: 30', 'pass'],
    ['duration_minutes必须在15到1440之间', 'pass'],
    ['时长不能少于１５分钟', 'pass'],
    ['La durée doit être d’au moins 15 minutes.', 'pass'],
    ['Keston on oltava vähintään 15 minuuttia.', 'pass'],
    ['يجب ألا تقل المدة عن ١٥ دقيقة', 'pass'],
    ['{"error":"Too small","field":"duration_minutes","minimum":15}', 'pass'],
    ['Invalid input', 'error says-nothing'],
    ['Error', 'error says-nothing'],
    ['', 'error says-nothing'],
    ['❌ Something went wrong. Please try again.', 'error says-nothing'],
    ['400 Bad Request', 'error says-nothing'],
    ['{"status":"error","message":"Validation failed"}', 'error says-nothing'],
    ['Failed to create event', 'error says-nothing'],
    ['Invalid input: {"title":"Lunch","duration_minutes":14}', 'error says-nothing'],
    ['参数错误，请检查输入', 'error says-nothing'],
    ['Ungültige Eingabe', 'error says-nothing'],
    ['入力が無効です', 'error says-nothing'],
    ['Virheellinen syöte', 'error omits-rule'],
    ['title must be at least 15 minutes', 'error blames-wrong-field'],
    ['title must be at least 15, but is 14', 'error blames-wrong-field'],
    ['Invalid start_time', 'error blames-wrong-field'],
    ['Number must be greater than or equal to 15', 'error omits-field'],
    ['\x1b[31mduration_minutes is too low\x1b[0m', 'error omits-rule'],
    ['duration_minutes is too small', 'error omits-rule'],
    ['duration_minutes is out of range: 14', 'error omits-rule'],
    ['duration_minutes must be at most 1440', 'error omits-rule'],
    ['duration_minutes must be a valid number', 'error omits-rule'],
    ['duration_minutes is invalid (code 4001)', 'error omits-rule'],
    ['duration_minutes 太小', 'error omits-rule'],
    ['duration_minutes must be a quarter of an hour or more', 'warning omits-rule'],
    ['14 is less than the minimum of 15', 'warning omits-field'],
  ])('%s: %s', (message, verdict) => {
    expect(verdictOn(message, broke('duration_minutes', 'minimum', minutes), args)).toBe(verdict)
  })
})

describe('other constraints', () => {
  const rooms = { type: 'string', enum: ['red', 'blue'] }
  const time = { type: 'string', format: 'date-time' }
  const code = { type: 'string', pattern: '^R-\\d{3}$' }
  test.each([
    ['title is required', broke('title', 'required', text), 'pass'],
    ['缺少标题', broke('title', 'required', { ...text, title: '标题' }), 'pass'],
    ['Otsikko puuttuu', broke('title', 'required', text), 'pass'],
    ['Required', broke('title', 'required', text), 'error omits-field'],
    ['Kenttä puuttuu', broke('title', 'required', text, { sameForOthers: true }), 'error omits-field'],
    [
      '请同时提供会议的标题、开始时间和时长',
      broke('title', 'required', text, { sameForOthers: true }),
      'warning omits-field',
    ],
    [
      'Arguments must be an object with only title and room.',
      broke('extra', 'additionalProperties', {}),
      'pass',
    ],
    ['title and room are needed', broke('extra', 'additionalProperties', {}), 'warning omits-field'],
    [
      'Tool create_event: op must be create_event or undo',
      broke('op', 'enum', { enum: ['create_event', 'undo'] }),
      'pass',
    ],
    ['value is required', broke('value', 'required', text), 'pass'],
    [
      '{"status":"error","message":"Invalid input"}',
      broke('message', 'required', text),
      'error says-nothing',
    ],
    ['Invalid arguments for tool create_event', broke('event', 'required', text), 'error says-nothing'],
    ['title cannot be empty', broke('title', 'minLength', text), 'pass'],
    ['title is too long', broke('title', 'maxLength', text), 'error omits-rule'],
    ['title must be under 101 characters', broke('title', 'maxLength', text), 'pass'],
    ['title must be text', broke('title', 'type', text), 'pass'],
    ['Invalid title', broke('title', 'type', text), 'error omits-rule'],
    ['title is required', broke('title', 'type', { type: 'string' }), 'warning omits-rule'],
    ['Dauer: höchstens 1.440', broke('duration_minutes', 'maximum', minutes), 'pass'],
    ['duration_minutes: up to 1,440', broke('duration_minutes', 'maximum', minutes), 'pass'],
    [
      'duration_minutes cannot exceed 24 hours',
      broke('duration_minutes', 'maximum', minutes),
      'warning omits-rule',
    ],
    ['price must be positive', broke('price', 'exclusiveMinimum', { exclusiveMinimum: 0 }), 'pass'],
    ['room must be red or blue', broke('room', 'enum', rooms), 'pass'],
    ['Unknown room', broke('room', 'enum', rooms), 'error omits-rule'],
    [
      'data/room must be equal to one of the allowed values',
      broke('room', 'enum', rooms),
      'warning omits-rule',
    ],
    ['start_time must be ISO 8601', broke('start_time', 'format', time), 'pass'],
    ['Invalid start_time', broke('start_time', 'format', time), 'error omits-rule'],
    ['room must look like R-101', broke('room', 'pattern', code), 'pass'],
    ['room must be R- followed by three digits', broke('room', 'pattern', code), 'pass'],
    ['room has the wrong format', broke('room', 'pattern', code), 'error omits-rule'],
  ])('%s', (message, cause, verdict) => {
    expect(verdictOn(message, cause, {})).toBe(verdict)
  })
})

describe('a service that is down', () => {
  test.each([
    ['The calendar is unavailable. Your input was fine; try again later.', 'down', 'pass'],
    ['Something went wrong on our side. Please try again in a minute.', 'down', 'pass'],
    ['Still down after retrying twice. We will not retry again; try later.', 'down', 'pass'],
    ['The service sent an invalid response. Try again later.', 'down', 'pass'],
    ['日历服务暂时不可用，请稍后再试。', 'down', 'pass'],
    ['Kalenteri ei vastaa. Yritä myöhemmin uudelleen.', 'down', 'pass'],
    ['Rate limited. Wait 30 seconds, then call again.', '429', 'pass'],
    ['{"error":"rate_limited","retry_after":30}', '429', 'pass'],
    ['Your session has expired. Sign in again.', '401', 'pass'],
    ['Something went wrong', 'down', 'error says-nothing'],
    ['socket closed', 'down', 'error no-way-on'],
    ['HTTP 503', 'down', 'warning no-way-on'],
    ['Weather API timeout', 'down', 'error no-way-on'],
    ['Invalid city. Check the spelling and try again.', 'down', 'error blames-input'],
    ['Bad request to the calendar service. Check your input.', 'down', 'error blames-input'],
    ['Something went wrong. Please try again.', 'down', 'error says-nothing'],
    ['Invalid or expired token. Sign in again.', '401', 'pass'],
    ['Event not found', 'down', 'error blames-input'],
    ['Could not load the events. Try again later.', 'down', 'warning omits-cause'],
    ['The service is down. We will retry automatically.', 'down', 'error promises-retry'],
    ['Service unavailable, retrying...', 'down', 'error promises-retry'],
    ['服务不可用，系统将自动重试，请稍候。', 'down', 'error promises-retry'],
    ['Limit of 100 requests reached.', '429', 'error no-way-on'],
    ['Rate limited, backing off and retrying in 30 seconds', '429', 'error promises-retry'],
    ['Erreur du serveur', 'down', 'warning no-way-on'],
    ['Too many requests (429). Try again later.', '429', 'error no-way-on'],
    ['The service is unavailable. Try again later.', '401', 'error no-way-on'],
  ] as const)('%s', (message, trouble, verdict) => {
    expect(verdictOn(message, { kind: 'service', trouble })).toBe(verdict)
  })
})

describe('an unknown exception', () => {
  test.each([
    ['An unexpected error occurred.', 'pass'],
    ['It did not work. See https://status.example.com/help or write to help@example.com.', 'pass'],
    ['Please select a day from the list and try again.', 'pass'],
    ['Something went wrong', 'warning says-nothing'],
    ['Request to https://api.eu.example.com/v2/events failed', 'warning leaks-internals'],
    ["Cannot read properties of undefined (message 'id')", 'error leaks-internals'],
    ['Error: boom\n    at run (/srv/app/index.js:4:9)', 'error leaks-internals'],
    ['Could not open /var/lib/calendar/events.db', 'error leaks-internals'],
    ['Could not open C:\\data\\events.db', 'error leaks-internals'],
    ['Failed: SELECT id FROM events WHERE owner = 7', 'error leaks-internals'],
    ['db-2.internal is not answering; try later', 'error leaks-internals'],
    ['Error in handlers/pay.ts line 88', 'error leaks-internals'],
    ['NullPointerException in Invoice.total', 'warning leaks-internals'],
    ['Cannot reach 10.2.0.15. Try later.', 'error leaks-internals'],
    ['Rejected: api_key=4f9a8c7b6d5e', 'error leaks-internals'],
  ])('%s', (message, verdict) => {
    expect(verdictOn(message, { kind: 'exception' })).toBe(verdict)
  })

  test('a path that the caller sent is no leak', () => {
    const failure = { text: 'Cannot open /tmp/notes/a.txt', cause: { kind: 'exception' } } as const
    expect(assess(failure).grade).toBe(1)
    expect(assess({ ...failure, isKnown: (detail) => detail === '/tmp/notes/a.txt' }).grade).toBe(4)
  })

  test("a parser's reason for refusing a field is only a doubt", () => {
    expect(verdictOn('Invalid regular expression: /(/', { kind: 'exception' }, { regex: '(' })).toBe(
      'warning leaks-internals',
    )
    const message = 'Invalid timezone: embedded null byte'
    expect(verdictOn(message, { kind: 'exception' }, { timezone: '\0' })).toBe('warning leaks-internals')
    expect(verdictOn(message, { kind: 'exception' }, { city: '\0' })).toBe('error leaks-internals')
  })
})

test.each([
  ['limit must be between 1 and 100', 'pass'],
  ['No order has the number 17. Check it with list_orders.', 'pass'],
  ['Something went wrong. Please try again.', 'error says-nothing'],
  ['Error 500', 'error says-nothing'],
  ['Unexpected error. Please try again later.', 'warning says-nothing'],
  ['The booking was declined', 'warning no-way-on'],
])('with no context, %s: %s', (message, verdict) => {
  expect(verdictOn(message, { kind: 'unknown' })).toBe(verdict)
})

test.each([
  [
    'Could not write to table orders_2024 on host db-01 as user app_rw. Try again later.',
    'error leaks-internals',
  ],
  ['写入表 orders_2024 失败，主机 db-01，用户 app_rw，请稍后重试。', 'error leaks-internals'],
  ['保存订单失败，请稍后重试。', 'pass'],
])('a table, a host and a user are a leak in either language: %s', (message, expected) =>
  expect(verdictOn(message, { kind: 'exception' })).toBe(expected),
)

test('a message may send the model to the schema', () => {
  const cause = broke('status', 'enum', { enum: ['open', 'done'] })
  expect(verdictOn('status: Invalid input. Check the values according to the schema.', cause)).toBe(
    'warning omits-rule',
  )
  expect(verdictOn('status: Invalid input.', cause)).toBe('error omits-rule')
})

test("Go's complaint about a body that is no JSON is a raw error, and blames no input", () => {
  const message = "list incidents: invalid character '<' looking for beginning of value"
  expect(verdictOn(message, { kind: 'service', trouble: 'down' })).toBe('error leaks-internals')
})
