import { GateError, messageOf } from '../../../harness/core/errors.ts'
import { isObject, mapStrings, placeOf, type Path } from '../../../harness/core/json.ts'
import type { Settings } from '../../../harness/core/settings/index.ts'
import type { Behaviour } from '../format.ts'

function patternOf(entry: string): RegExp[] {
  const [, source, flags = ''] = /^\/(.+)\/([imsu]*)$/s.exec(entry) ?? []
  try {
    return source === undefined ? [] : [new RegExp(source, `${flags}g`)]
  } catch (error) {
    throw new GateError(`regression.ignore has ${entry}, which is no regular expression: ${messageOf(error)}`)
  }
}

/** Takes out what the user does not want compared. It is applied to both sides, so it needs no new snapshot. */
export function ignorer({ regression, consistency }: Settings): (behaviour: Behaviour) => Behaviour {
  const names = new Set([...regression.ignore, ...consistency.ignore])
  const patterns = regression.ignore.flatMap(patternOf)
  const isIgnored = (path: Path): boolean =>
    path.some((_, from) => names.has(placeOf(path.slice(from)))) ||
    String(path.at(-1))
      .split('/')
      .some((name) => names.has(name))
  const without = (value: unknown, path: Path): unknown => {
    if (Array.isArray(value)) return value.map((item, at) => without(item, [...path, at]))
    if (!isObject(value)) return value
    return Object.fromEntries(
      Object.entries(value).flatMap(([key, item]) => {
        const inner = key === '$unordered' ? path : [...path, key]
        return isIgnored(inner) ? [] : [[key, without(item, inner)]]
      }),
    )
  }
  const masked = (text: string): string =>
    text
      .split('{ignored}')
      .map((piece) => patterns.reduce((rest, pattern) => rest.replace(pattern, '{ignored}'), piece))
      .join('{ignored}')
  return (behaviour) => {
    if (names.size === 0) return behaviour
    const { outcome, ...parts } = behaviour
    return { outcome, ...mapStrings(without(parts, []) as object, masked) }
  }
}
