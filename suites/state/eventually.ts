import { setTimeout as sleep } from 'node:timers/promises'

const pausesMs = [25, 50, 100, 200, 400, 400]

/**
 * Looks again for as long as something is missing, since a store may take a moment to show a write. It gives
 * up after about a second with no progress. Only a suspected defect pays for this.
 */
export async function eventually<Seen>(
  look: () => Promise<Seen>,
  missing: (seen: Seen) => number,
): Promise<Seen> {
  let seen = await look()
  for (let step = 0; step < pausesMs.length && missing(seen) > 0; step++) {
    await sleep(pausesMs[step])
    const before = missing(seen)
    seen = await look()
    if (missing(seen) < before) step = 0
  }
  return seen
}
