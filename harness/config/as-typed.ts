import { forEachLeaf, valueAt, withValueAt, type Path } from '../core/json.ts'
import { readData, readText } from '../system/files.ts'

/** Under these keys the values are data for a skill or from a mock, whatever their own keys are called. */
const dataKeys = new Set<unknown>(['cases', 'pin', 'args', 'body', 'json'])

function takesText(path: Path): boolean {
  const holder = path.at(-2)
  return (holder === 'env' || holder === 'headers') && !path.some((key) => dataKeys.has(key))
}

/** A YAML or JSON config. A variable or a header is text, so `007`, `1.10` and a 19-digit id stay as they were typed. */
export async function readDataConfig(file: string): Promise<unknown> {
  let config = await readData(file)
  const misread: Path[] = []
  forEachLeaf(config, (leaf, path) => {
    if (takesText(path) && (typeof leaf === 'number' || typeof leaf === 'boolean')) misread.push(path)
  })
  if (misread.length === 0) return config
  const { parse } = await import('yaml')
  const text = (await readText(file)).replace(/\r(?!\n)/g, '\n')
  // This schema reads every scalar as its text. JSON is YAML too.
  const typed: unknown = parse(text, {
    schema: 'failsafe',
    merge: true,
    uniqueKeys: false,
    logLevel: 'error',
  })
  for (const path of misread)
    config = withValueAt(config, path, valueAt(typed, path) ?? valueAt(config, path))
  return config
}
