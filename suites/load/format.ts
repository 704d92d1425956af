/** To a thousandth of a per cent, so that 99.89% does not read as the limit of 99.9%. */
export function formatShare(share: number): string {
  return `${Number((share * 100).toFixed(3))}%`
}

export function formatBytes(bytes: number): string {
  const size = Math.abs(bytes)
  if (size >= 1e6) return `${(bytes / 1e6).toFixed(1)} MB`
  return size >= 1e4 ? `${Math.round(bytes / 1e3)} KB` : `${Math.round(bytes).toLocaleString('en-US')} bytes`
}

export const nameSkills = (skills: string[]): string =>
  skills.length <= 4 ? skills.join(', ') : `${skills.length} skills`
