import { join } from 'node:path'
import { expect, test } from 'vitest'
import { project } from '../../tests/support/gate.ts'
import { readMessages } from './message-file.ts'

const read = (name, content) => readMessages(join(project({ [name]: content }), name))
const unnumbered = (lines) => lines.map((line) => ({ ...line, line: undefined }))

test.each([
  ['m.csv', 'message\n"No, ""age"" is low"\n失败\n'],
  ['m.csv', '"No, ""age"" is low"\n失败'],
  ['M.CSV', '\ufeffID, Error Message\r\n1,"No, ""age"" is low"\r\n,\r\n\r\n2,失败\r\n'],
  ['m.csv', 'sep=;\nerror;错误信息\nE1;No, "age" is low\nE2;失败\n'],
  ['m.tsv', 'id\tMessage\r1\tNo, "age" is low\r2\t失败'],
])('%s with %j reads as plain text does', async (name, content) => {
  expect(unnumbered(await read(name, content))).toEqual(
    unnumbered(await read('m.txt', 'No, "age" is low\n失败')),
  )
})

test('other columns give the context, and a message may span lines', async () => {
  const table = 'message,field,schema\n"Too\r\nlow",age,"{""minimum"":18}"\nNo,,\n'
  expect(await read('m.csv', table)).toMatchObject([
    { text: 'Too\nlow', line: 2, cause: { culprit: { path: ['age'], schema: { minimum: 18 } } } },
    { text: 'No', line: 4, cause: { kind: 'unknown' } },
  ])
})

test.each([
  ['message\n', 'holds no message'],
  ['id,remark\n1,No', 'none is named "message"'],
  ['message\nNo, it is not', 'Line 2 of'],
  ['message\n"No', 'is not valid CSV'],
])('%j is refused', async (content, complaint) => {
  await expect(read('m.csv', content)).rejects.toThrow(complaint)
})
