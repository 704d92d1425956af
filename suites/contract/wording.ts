const named = 6
const conjunction = new Intl.ListFormat('en-GB')

/** "a, b and c", or the first few and how many more. */
export function listed(items: readonly string[]): string {
  const shown = items.length > named + 1 ? [...items.slice(0, named), `${items.length - named} more`] : items
  return conjunction.format(shown)
}
