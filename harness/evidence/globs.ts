import picomatch from 'picomatch'

/** Whether a name fits any of the globs. A star crosses slashes, since a skill's name is no path. */
export function globMatcher(globs: readonly string[]): (name: string) => boolean {
  const patterns = globs.filter(Boolean)
  const matches = picomatch(patterns, { dot: true, bash: true })
  return (name) => patterns.includes(name) || matches(name)
}
