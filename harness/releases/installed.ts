import { existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'

const environments = ['.venv', 'venv', 'env']

const isThere = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined

/**
 * Git holds no installed packages, so `copy`, a checkout of the repository at `top`, borrows those of the working
 * tree: at each level from `folder` up to the repository's parent. A package of the repository's own workspace is
 * taken from the checkout.
 */
export function linkInstalled(top: string, copy: string, folder: string): void {
  const copyOf = (path: string): string => join(copy, relative(top, path))

  function linkModules(owner: string): void {
    const [from, to] = [join(owner, 'node_modules'), join(copyOf(owner), 'node_modules')]
    if (!existsSync(from) || isThere(to)) return
    const names = readdirSync(from).flatMap((name) =>
      name.startsWith('@') ? readdirSync(join(from, name)).map((inner) => join(name, inner)) : name,
    )
    const members = new Map(
      names.flatMap((name): [string, string][] => {
        const real = existsSync(join(from, name)) ? realpathSync(join(from, name)) : ''
        const isMember = real.startsWith(`${top}/`) && !relative(top, real).includes('node_modules')
        return isMember && existsSync(copyOf(real)) ? [[name, real]] : []
      }),
    )
    if (members.size === 0) return symlinkSync(from, to)
    for (const name of names) {
      const member = members.get(name)
      mkdirSync(dirname(join(to, name)), { recursive: true })
      symlinkSync(
        member ? relative(dirname(join(to, name)), copyOf(member)) : join(from, name),
        join(to, name),
      )
    }
    for (const member of members.values()) linkModules(member)
  }

  for (let level = folder; ; level = dirname(level)) {
    linkModules(level)
    for (const name of environments)
      if (existsSync(join(level, name, 'pyvenv.cfg')) && !isThere(join(copyOf(level), name)))
        symlinkSync(join(level, name), join(copyOf(level), name))
    if (level === dirname(top)) return
  }
}
