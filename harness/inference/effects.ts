import type { Skill } from '../core/skill.ts'
import { wordsOf } from '../evidence/text.ts'

const harmfulVerbs = new Set(
  `delete remove rm drop destroy erase wipe purge truncate clear reset kill terminate revoke cancel overwrite
   uninstall unlink ban send pay charge refund transfer deploy exec shutdown reboot
   clean cleanup prune flush empty discard`.split(/\s+/),
)
const readingVerbs = new Set(
  'get list read search find show describe count check is has can preview estimate lookup fetch query'.split(
    ' ',
  ),
)

/** Whether a skill's annotation or name suggests an effect that cannot be undone. */
export function looksDestructive({ name, annotations }: Skill): boolean {
  if (annotations.readOnlyHint === true) return false
  if (annotations.destructiveHint !== undefined) return annotations.destructiveHint
  const verb = wordsOf(name).find((word) => harmfulVerbs.has(word) || readingVerbs.has(word))
  return verb !== undefined && harmfulVerbs.has(verb)
}

/** Whether a skill reads, by its annotation or else by its name. The name is good for ordering, never for safety. */
export function looksReadOnly({ name, annotations }: Skill): boolean {
  const words = wordsOf(name)
  const reads = (word: string, at: number): boolean =>
    readingVerbs.has(word) && !(word === 'check' && /^(?:in|out)$/.test(words[at + 1] ?? ''))
  return annotations.readOnlyHint ?? words.slice(0, 2).some(reads)
}
