import { describe, expect, it } from 'vitest'
import type { Outcome } from '../core/call.ts'
import { Copy, sequenceFrom } from './history.ts'
import type { Entry } from './types.ts'
import { examplesIn } from './values/descriptions.ts'
import { choicesIn, tokensOf, tokensOfPath } from './values/harvest.ts'
import { tablesIn } from './values/sql.ts'

function entry(skill: string, args: unknown, text: string, rest = {}): Entry {
  const outcome: Outcome = { kind: 'ok', text, value: text }
  const made: Entry = {
    skill,
    args,
    outcome,
    links: [],
    after: [],
    files: [],
    index: 0,
    tokens: [],
    covers: [],
    ...rest,
  }
  made.tokens = tokensOf(made)
  return made
}

describe('values from the library', () => {
  it.each([
    ['Unknown command. Valid commands: view, create, str_replace', ['view', 'create', 'str_replace']],
    ["mode must be 'fast' or 'slow'.", ['fast', 'slow']],
    ['不支持的操作，可选：开户、存款、结息', ['开户', '存款', '结息']],
  ])('finds the choices in %j', (text, choices) => {
    expect(choicesIn(text).slice(0, choices.length)).toEqual(choices)
  })

  it('tells an id in prose from a date and a count', () => {
    const { tokens } = entry('add', {}, 'Task TASK-7 saved\nCreated: 2027-01-04 10:15\nOrdinal: 1000')
    expect(tokens.filter(({ key }) => key.endsWith(' id')).map(({ value }) => value)).toEqual(['TASK-7'])
  })

  it('reads branches, tables and loosely written examples', () => {
    expect(tokensOfPath('/s/.git/refs/heads/next', '/s', false)).toMatchObject([
      { key: 'branch name', value: 'next' },
    ])
    expect(tablesIn('\0CREATE TABLE "items" (id INT, price DECIMAL(8, 2), PRIMARY KEY (id))\0')).toEqual([
      { name: 'items', columns: ['id', 'price'] },
    ])
    expect(examplesIn("A list [of tasks], e.g. [{name: 'a', tags: ['b']}, ...]")).toEqual([
      [{ name: 'a', tags: ['b'] }],
    ])
  })
})

describe('a call that builds on another', () => {
  const added = entry('add', { title: 'zqbbbb' }, 'Saved note n-1.')
  const token = added.tokens.find(({ value }) => value === 'n-1')!
  const edited = entry('edit', { id: 'n-1', title: 'ZQBBBB' }, 'Done', { links: [{ at: ['id'], token }] })

  it('follows the new id and name when both are copied', () => {
    const copy = new Copy(() => 'zqcccc').rename([added])
    copy.note(added, entry('add', copy.of(added).args, 'Saved note n-22.'))
    expect(copy.of(edited).args).toEqual({ id: 'n-22', title: 'ZQCCCC' })
  })

  it('is stored with a reference to the answer', () => {
    expect(sequenceFrom([added, edited])[1]!.references).toMatchObject([{ at: ['id'], step: 0 }])
  })
})
