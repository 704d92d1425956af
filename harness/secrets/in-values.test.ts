import { expect, test } from 'vitest'
import { namesSecret } from './in-values.ts'

test('the working folder is no password, though PWD may name one', () => {
  expect([namesSecret('PWD', '/home/kim/shop'), namesSecret('PWD', 'hunter2-9f8e')]).toEqual([false, true])
})
