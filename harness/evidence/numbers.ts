import type { Field } from '../core/inputs.ts'
import { forEachLeaf } from '../core/json.ts'
import type { Skill } from '../core/skill.ts'
import { givesZeroMeaning } from '../lexicon/descriptions.ts'

/** Whether the schema says outright that the field may be 0 or false. An undeclared 0 may fairly be raised to 1. */
export function allowsFalsy({ types, schema }: Field): boolean {
  return types.includes('boolean') || schema.minimum === 0
}

/** As in "0 for the default" or "Set to true to close it", where 0 or false is no value to keep. */
export function givesZeroAMeaning({ description }: Skill, { schema }: Field): boolean {
  return givesZeroMeaning.test(`${schema.description ?? ''} ${description}`)
}

/** Whether the arguments hold a number whose size, without its sign, is of interest. */
export function hasNumber(args: unknown, isOfInterest: (size: number) => boolean): boolean {
  let found = false
  forEachLeaf(args, (leaf) => (found ||= typeof leaf === 'number' && isOfInterest(Math.abs(leaf))))
  return found
}

/** Huge, or so tiny that dividing by it gives something huge. */
export function hasHugeNumber(args: unknown): boolean {
  return hasNumber(args, (size) => size !== 0 && (size > 1e9 || size < 1e-9))
}
