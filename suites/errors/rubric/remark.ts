import type { Code } from '../codes.ts'

/** A criterion that a message does not meet, or may not. */
export interface Shortcoming {
  code: Code
  /** The best grade that a message with this shortcoming can have. */
  grade: number
  /** No reading of the message could meet the criterion. Only then is it an error. */
  sure: boolean
  /** Completes "The message …". */
  detail: string
}

/** What a criterion has to say. One that is met says nothing. */
export type Remark = Shortcoming | { unchecked: string } | undefined

export function sure(code: Code, grade: number, detail: string): Shortcoming {
  return { code, grade, sure: true, detail }
}

export function doubt(code: Code, grade: number, detail: string): Shortcoming {
  return { code, grade, sure: false, detail }
}
