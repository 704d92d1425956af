import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'

const environmentNames = ['.venv', 'venv', 'env']

/** The interpreter of a virtual environment in this folder or one above it, inside the repository. */
function findNearby(folder: string): string | undefined {
  const found = environmentNames
    .map((name) => join(folder, name))
    .find((environment) => existsSync(join(environment, 'pyvenv.cfg')))
  if (found) return join(found, 'bin', 'python')
  const isTop = dirname(folder) === folder || existsSync(join(folder, '.git'))
  return isTop ? undefined : findNearby(dirname(folder))
}

/**
 * The project's own Python: the `python` setting, the active virtual environment, the one nearest to `folder`
 * or to the config, or `python3`, which an active conda environment puts on PATH.
 */
export function findPython(setting: string | undefined, root: string, folder: string): string {
  if (setting) {
    if (!setting.includes('/')) return setting
    const inside = resolve(root, setting, 'bin', 'python')
    return existsSync(inside) ? inside : resolve(root, setting)
  }
  const active = process.env.VIRTUAL_ENV
  return (active && join(active, 'bin', 'python')) || (findNearby(folder) ?? findNearby(root) ?? 'python3')
}
