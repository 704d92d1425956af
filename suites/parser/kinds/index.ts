import { encoding } from './encoding.ts'
import { hostile, unreadable } from './hostile.ts'
import type { Kind } from './kind.ts'
import { lossy } from './lossy.ts'
import { strings } from './strings.ts'
import { syntax } from './syntax.ts'
import { prefix, truncation } from './truncation.ts'
import { valid } from './valid.ts'
import { wrapping } from './wrapping.ts'

/** In the order in which they are tried. What a parser does with no JSON at all explains later answers. */
export const malformations: Kind[] = [
  unreadable,
  ...truncation,
  prefix,
  ...wrapping,
  ...syntax,
  ...strings,
  ...encoding,
  ...lossy,
  ...hostile,
]

export const kinds: Kind[] = [...valid, ...malformations]
