/** The normal quantile for 95% confidence. */
const z = 1.959964

/** Wilson's score interval for a share that was seen in `count` independent trials. */
export function wilsonInterval(share: number, count: number): [low: number, high: number] {
  const spread = (z * z) / count
  const centre = (share + spread / 2) / (1 + spread)
  const margin = (z * Math.sqrt((share * (1 - share)) / count + spread / (4 * count))) / (1 + spread)
  return [Math.max(0, centre - margin), Math.min(1, centre + margin)]
}
