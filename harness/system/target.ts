import type { Settings } from '../core/settings/index.ts'

export function isUrl(target: string): boolean {
  return /^https?:\/\//i.test(target)
}

/** `FILE#export` names one function of a module. */
export function splitExport(target: string): { path: string; exportName?: string } {
  const [, path, exportName] = /^(.+\.\w+)#([\w$.]+)$/.exec(target) ?? []
  return path ? { path, exportName } : { path: target }
}

export function describeTarget(target: Settings['target']): string {
  return typeof target === 'object' ? target.command.join(' ') : (target ?? '')
}
