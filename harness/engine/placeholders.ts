import { forEachLeaf } from '../core/json.ts'
import type { Settings } from '../core/settings/index.ts'
import { type ReservedPort, reservePort } from '../system/ports.ts'
import { makeScratch } from '../system/scratch.ts'

const portPlaceholder = /\{port:([\w-]+)\}/g

/** What `{scratch}` and `{port:NAME}` stand for in one session. */
export interface Placeholders {
  scratch: string
  expand(text: string): string
  /** Puts `{scratch}` back, so that a report reads the same in every run and can be replayed. */
  contract(text: string): string
  releasePorts(): void
}

async function reservePorts({
  customSuites: _code,
  upstreams: _handlers,
  ...settings
}: Settings): Promise<Map<string, ReservedPort>> {
  const names = new Set<string>()
  forEachLeaf(settings, (leaf) => {
    if (typeof leaf === 'string')
      for (const [placeholder] of leaf.matchAll(portPlaceholder)) names.add(placeholder)
  })
  const ports = new Map<string, ReservedPort>()
  for (const name of names) ports.set(name, await reservePort())
  return ports
}

export async function createPlaceholders(settings: Settings): Promise<Placeholders> {
  const ports = await reservePorts(settings)
  const scratch = await makeScratch()
  return {
    scratch,
    expand: (text) =>
      text
        .replaceAll('{scratch}', () => scratch)
        .replace(portPlaceholder, (placeholder) => String(ports.get(placeholder)?.port ?? placeholder)),
    contract: (text) => text.replaceAll(scratch, '{scratch}'),
    releasePorts: () => ports.forEach(({ release }) => release()),
  }
}
