import { loadSettings } from '../../harness/config/index.ts'
import type { Library } from '../../harness/core/library.ts'
import { withSession } from '../../harness/engine/with-session.ts'

/** Runs `use` on a target in `root`, with every skill allowed. */
export async function opened<Result>(
  root: string,
  target: string,
  use: (library: Library) => Result | Promise<Result>,
  config = {},
) {
  const settings = await loadSettings({ root, overrides: { target, allow: '*', ...config } })
  return withSession(settings, async ({ library }) => use(library))
}

export const namesIn = (library: Library) => library.skills.map(({ name }) => name)
