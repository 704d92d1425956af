import { closeSync, fstatSync, openSync } from 'node:fs'
import { attempt, call, O_PATH, words } from './syscalls.ts'

const [PR_CAPBSET_DROP, PR_SET_CHILD_SUBREAPER, PR_SET_NO_NEW_PRIVS] = [24, 36, 38]
/** CHOWN to SETUID, and NET_BIND_SERVICE: what a server needs to hand itself to another user. */
const keptCapabilities = new Set([0, 1, 2, 3, 4, 5, 6, 7, 10])

/** What this process starts can gain no privilege, mount nothing, set no clock, and stays its descendant. */
export function limitDescendants(): void {
  call('prctl', PR_SET_NO_NEW_PRIVS, 1)
  call('prctl', PR_SET_CHILD_SUBREAPER, 1)
  // It fails for a user who has no capabilities to lose.
  for (let capability = 0; capability < 64; capability++)
    if (!keptCapabilities.has(capability)) attempt('prctl', PR_CAPBSET_DROP, capability)
  const [header, sets] = [words(0x20080522), Buffer.alloc(24)]
  call('capget', header, sets)
  for (const inheritable of [8, 20]) sets.writeUInt32LE(0, inheritable)
  call('capset', header, sets)
}

const [WRITE_FILE, REMOVE_DIR_TO_REFER, TRUNCATE] = [1 << 1, 0x3ff0, 1 << 14]

/** With Landlock, this thread and all that it starts can change nothing but these files and folders. */
export function confineWrites(writable: readonly string[]): void {
  const version = attempt('landlock_create_ruleset', 0, 0, 1)
  // Before version 2, no file could be moved to another folder.
  if (version < 2) throw new Error('this kernel has no Landlock of version 2 or later')
  const onFiles = WRITE_FILE | (version >= 3 ? TRUNCATE : 0)
  const ruleset = call('landlock_create_ruleset', words(onFiles | REMOVE_DIR_TO_REFER), 8, 0)
  for (const path of writable) {
    const descriptor = openSync(path, O_PATH)
    const rights = onFiles | (fstatSync(descriptor).isDirectory() ? REMOVE_DIR_TO_REFER : 0)
    call('landlock_add_rule', ruleset, 1, words(rights, descriptor), 0)
    closeSync(descriptor)
  }
  call('landlock_restrict_self', ruleset, 0)
  closeSync(ruleset)
}
