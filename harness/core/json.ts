export type JsonObject = Record<string, unknown>

/** A way into a value: property names and array indexes, outermost first. */
export type Path = readonly (string | number)[]

/** A JSON Schema as a library declared it, so any keyword may hold anything. */
export type Schema = JsonObject | boolean

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The value that the text encodes, or `undefined` when it is no JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

/** The object or array that a text holds as JSON, or else the value as it is. */
export function unpacked(value: unknown): unknown {
  return typeof value === 'string' && /^\s*[[{]/.test(value) ? (parseJson(value) ?? value) : value
}

/** What lies at `path`. Inherited properties do not count. */
export function valueAt(value: unknown, path: Path): unknown {
  let current = value
  for (const step of path) {
    if (typeof current !== 'object' || current === null || !Object.hasOwn(current, step)) return undefined
    current = (current as JsonObject)[step]
  }
  return current
}

/** A copy with `replacement` at `path`; `undefined` removes what is there. Untouched parts are shared. */
export function withValueAt(value: unknown, path: Path, replacement: unknown, depth = 0): unknown {
  const step = path[depth]
  if (step === undefined) return replacement
  const inner =
    depth === path.length - 1
      ? replacement
      : withValueAt(valueAt(value, [step]), path, replacement, depth + 1)
  if (typeof step === 'number') {
    const items: unknown[] = Array.isArray(value) ? value : []
    return inner === undefined ? items.toSpliced(step, 1) : items.toSpliced(step, 1, inner)
  }
  const copy = { ...(isObject(value) ? value : {}), [step]: inner }
  if (inner === undefined) delete copy[step]
  return copy
}

/** Visits every value that is neither an array nor an object. */
export function forEachLeaf(
  value: unknown,
  visit: (leaf: unknown, path: Path) => void,
  path: Path = [],
): void {
  if (Array.isArray(value)) value.forEach((item, index) => forEachLeaf(item, visit, [...path, index]))
  else if (isObject(value))
    for (const key of Object.keys(value)) forEachLeaf(value[key], visit, [...path, key])
  else visit(value, path)
}

/** A copy in which every string, property names aside, has passed through `change`. */
export function mapStrings<Value>(value: Value, change: (text: string) => unknown): Value {
  if (typeof value === 'string') return change(value) as Value
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as Value
  if (!isObject(value)) return value
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]),
  ) as Value
}

/** `items[].name`: a path with its indexes left out, so that it names a place in the schema. */
export function placeOf(path: Path): string {
  return path.map((step, at) => (typeof step === 'number' ? '[]' : at === 0 ? step : `.${step}`)).join('')
}
