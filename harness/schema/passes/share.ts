/**
 * Distinct inputs, taken from each source in turn, so that a limit costs every field its last inputs and
 * no field its first. The result keeps each source's inputs together.
 */
export function shareOut<Input extends { args: unknown }>(
  sources: Iterable<Input>[],
  limit: number,
  isWanted: (input: Input) => boolean,
  onCut: () => void,
): Input[] {
  const lanes = sources.map((source) => ({ iterator: source[Symbol.iterator](), taken: [] as Input[] }))
  const seen = new Set<string>()
  let count = 0
  let open = lanes
  while (open.length > 0 && count < limit)
    open = open.filter(({ iterator, taken }) => {
      const { done, value: input } = iterator.next()
      if (done) return false
      const key = JSON.stringify(input.args)
      if (input.args !== undefined && !seen.has(key) && isWanted(input)) {
        seen.add(key)
        taken.push(input)
        count++
      }
      return true
    })
  if (open.some(({ iterator }) => !iterator.next().done)) onCut()
  return lanes.flatMap(({ taken }) => taken)
}
