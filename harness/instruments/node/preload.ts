// Loaded into every Node process and worker thread of the library.
import { syncBuiltinESMExports } from 'node:module'
import { guardChildren } from './children.ts'
import { guardDns, guardUdp } from './datagrams.ts'
import { note, setup } from './link.ts'
import { serveMemory } from './memory.ts'
import { guardTcp } from './tcp.ts'

/** These only start the library, which may be a program that cannot be guarded. */
const packageRunner = /[\\/](?:np[mx](?:-cli)?|pnp[mx]|yarn|corepack)(?:\.c?js)?$/

if (setup.journalFile) {
  if (!packageRunner.test(process.argv[1] ?? '')) {
    note({ kind: 'attached' })
    serveMemory()
  }
  guardTcp()
  guardUdp()
  guardDns()
  guardChildren()
  syncBuiltinESMExports()
}
