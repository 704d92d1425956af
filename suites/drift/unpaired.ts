import { groupBy } from '../../harness/evidence/groups.ts'

/** What is left of `mine` when each of `theirs` has taken away one with its key. */
export function unpaired<Item>(mine: Item[], theirs: Item[], keyOf: (item: Item) => string): Item[] {
  const partners = groupBy(theirs, keyOf)
  return mine.filter((item) => !partners.get(keyOf(item))?.pop())
}
