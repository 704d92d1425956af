import type { Code } from '../codes.ts'
import type { Draft } from '../text/draft.ts'

/**
 * What a parser may do. `keep`: return exactly the value. `recover`: that, or refuse. `refuse`: only refuse.
 * `survive`: anything but hang, crash or pollute a prototype.
 */
export type Verdict = 'keep' | 'recover' | 'refuse' | 'survive'

/** Picks one of the items. Choices made first vary fastest, so a few samples cover all of them. */
export interface Choose {
  <const Items extends readonly [unknown, ...unknown[]]>(items: Items): Items[number]
  <Item>(items: readonly Item[]): Item | undefined
  /** From 0 up to, but not including, `count`. */
  below(count: number): number
}

/** One way in which a model's text departs from a plain call. */
export interface Kind {
  id: string
  title: string
  verdict: Verdict
  /**
   * Its part when kinds are combined, which happens in this order: one `content`, one `fault`,
   * several of `style`, one `wrapper`. A kind without a part is combined with `content` only.
   */
  part?: 'content' | 'fault' | 'style' | 'wrapper'
  /** Kinds that fail for one reason share this, and so give one finding. */
  defect?: string
  /** Failing it is only this warning. */
  warning?: Code
  /** What it changes, or `undefined` when the draft has no place for it. */
  apply(draft: Draft, choose: Choose): Partial<Draft> | undefined
}
