import { join } from 'node:path'
import { expect, test } from 'vitest'
import { finding } from '../../fixtures/sample-reports/index.ts'
import { project } from '../../tests/support/gate.ts'
import { allCodes } from '../engine/codes.ts'
import { harms } from '../reporters/harm.ts'
import { SourceIndex } from './declarations.ts'
import { basisByCode, causeOf } from './grouping.ts'
import { ownFrameIn } from './stack.ts'

test('the tables of causes and harms name only codes that there are', () => {
  const named = [...Object.keys(basisByCode), ...harms.flatMap(({ codes = [] }) => codes)]
  expect(named.filter((name) => !allCodes.some(({ code }) => code === name))).toEqual([])
})

test.for([
  [
    'V8',
    'TypeError: x\n    at parse (ROOT/node_modules/dep/index.js:1:1)\n    at async run (file://ROOT/a%20b.js:7:3)',
    'a b.js',
  ],
  [
    'Python',
    '  File "ROOT/main.go", line 2, in a\n  File "ROOT/a b.js", line 7, in b\n  File "/usr/lib/python3.12/re.py", line 9',
    'a b.js',
  ],
  [
    'Go',
    'panic: x\n\ngoroutine 1 [running]:\nmain.run()\n\t/nowhere/runtime/panic.go:3 +0x1\n\tROOT/main.go:7 +0x1d',
    'main.go',
  ],
  ['Rust', "thread 'main' panicked at src/main.rs:7:5:", 'src/main.rs'],
])("the innermost of the library's own frames in a stack of %s", ([, stack, file]) => {
  const root = project({ 'a b.js': '', 'main.go': '', 'src/main.rs': '', 'node_modules/dep/index.js': '' })
  expect(ownFrameIn(stack.replaceAll('ROOT', root), root, new Set())).toEqual({ file, line: 7 })
})

test('a compiled frame is traced to its source, unless the map is broken', () => {
  const script = (map) => `run()\n//# sourceMappingURL=${map}`
  const root = project({
    'dist/a.js': script('a.js.map'),
    'dist/a.js.map': { version: 3, sources: ['../src/a.ts'], names: [], mappings: 'AAIA' },
    'dist/b.js': script('missing.map'),
    'src/a.ts': '',
  })
  const frameIn = (file) => ownFrameIn(`    at ${root}/${file}:1:1`, root, new Set())
  expect([frameIn('dist/a.js'), frameIn('dist/b.js'), frameIn('gone.js')]).toEqual([
    { file: 'src/a.ts', line: 5 },
    { file: 'dist/b.js', line: 1 },
    undefined,
  ])
})

test('a skill is found where it is declared or handled, and not where it is mentioned', () => {
  const files = {
    'main.go': '// see "add"\ns.AddTool(mcp.NewTool(\n\t"add",\n))',
    'tools.json': '[\r\n{"name": "查询"}]',
    'tools.js': "const all = [{ name: 'cut' }]\nswitch (name) {\n  case 'cut':",
  }
  const root = project(files)
  const index = new SourceIndex(
    root,
    Object.keys(files).map((file) => join(root, file)),
  )
  const linesFor = (purpose) =>
    Object.fromEntries(
      [...index.find(new Set(['add', '查询', 'cut', 'see']), purpose, false)].map(
        ([name, { file, line }]) => [name, `${file}:${line}`],
      ),
    )
  expect(linesFor('declaration')).toEqual({ add: 'main.go:3', 查询: 'tools.json:2', cut: 'tools.js:1' })
  expect(linesFor('handler').cut).toBe('tools.js:3')
})

test('a handler is found by its name, and a message by its words', () => {
  const files = {
    'a.go':
      'NewTool("find_note")\nfail("The id is required.")\nfunc (h *H) HandleFindNote(id) {\n\tfail("The id is required.")',
    'b.py':
      'x = "a_long_name_of_a_field"\nreturn f"找不到编号为 {id} 的笔记"\nraise E(f"Note {id} has been archived since {day}")',
  }
  const root = project(files)
  const index = new SourceIndex(
    root,
    Object.keys(files).map((file) => join(root, file)),
  )
  const handler = index.find(new Set(['find_note']), 'handler', false).get('find_note')
  const lineOf = (message, from) => Object.values(index.findMessage(message, from) ?? {}).join(':')
  expect([
    lineOf('Error: The id is required.', handler),
    lineOf('Error: The id is required.', undefined),
    lineOf('找不到编号为 7 的笔记\nNote 7 has been archived since Monday', handler),
    lineOf('Note 7 has been archived since Monday', handler),
    lineOf('a_long_name_of_a_field: Invalid input', handler),
  ]).toEqual(['a.go:4', '', 'b.py:2', 'b.py:3', ''])
})

test('with no line, the same exception is one cause, and a hidden one is not', () => {
  const causesFor = (observed) =>
    new Set(
      ['a_skill', 'b_skill'].map((skill) =>
        causeOf(finding({ code: 'raw-error', skill, observed: observed(skill) })),
      ),
    ).size
  expect(causesFor(() => "Cannot read properties of undefined (reading 'id')")).toBe(1)
  expect(causesFor((skill) => `Cannot read properties of undefined (reading '${skill[0]}')`)).toBe(2)
  expect(causesFor((skill) => `Error executing tool ${skill}`)).toBe(2)
})
