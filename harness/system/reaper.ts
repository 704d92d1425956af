import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync } from 'node:fs'

// It acts when its input closes, so it works even if skillgate is killed. Where /proc shows environments,
// the mark finds descendants that have left their process group.
const script = `
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
for file in $(grep -las "SKILLGATE_SESSION=$1" /proc/[0-9]*/environ); do
  pid=\${file#/proc/}; kill -s KILL "\${pid%/environ}"
done
chmod -R u+rwx -- "$2" "$2".*
rm -rf -- "$2" "$2".*`

/** A new temporary folder outside `{scratch}` that is removed with it, even if skillgate is killed. */
export function folderBeside(scratch: string, purpose: string): string {
  return mkdtempSync(`${scratch}.${purpose}-`)
}

/** A watcher outside our process that kills whatever children are left, and then removes their folders. */
export interface Reaper {
  /** Environment variables that mark a process and its descendants as ours. */
  mark: Record<string, string>
  watch(processGroup: number): void
  forget(processGroup: number): void
  reap(): Promise<void>
}

/** `base` is the folder that holds `{scratch}`. */
export function startReaper(base: string): Reaper {
  const id = randomUUID()
  const shell = spawn('/bin/sh', ['-c', script, 'skillgate-reaper', id, base], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  })
  const exited = once(shell, 'exit')
  const groups = new Set<number>()
  const publish = (): void => {
    if (shell.stdin.writable) shell.stdin.write(`${[...groups].join(' ')}\n`)
  }
  shell.stdin.on('error', () => {})
  return {
    mark: { SKILLGATE_SESSION: id },
    watch(group) {
      groups.add(group)
      publish()
    },
    forget(group) {
      groups.delete(group)
      publish()
    },
    async reap() {
      shell.stdin.end()
      await exited
    },
  }
}
