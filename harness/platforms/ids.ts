let last = Date.now() * 1000

/** A number that no earlier request had, even in an earlier run against the same app. */
export function serial(): number {
  return ++last
}
