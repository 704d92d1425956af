/** A share from 0 to 1, to a tenth of a per cent. */
export function percent(share: number): string {
  return share.toLocaleString('en-US', { style: 'percent', maximumFractionDigits: 1 })
}
