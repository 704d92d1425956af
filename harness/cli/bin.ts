#!/usr/bin/env node
import { createRequire } from 'node:module'

const args = process.argv.slice(2)

// Asking for the version should not cost loading the rest.
if (args[0] === '--version' || args[0] === '-v') {
  process.stdout.write(`${createRequire(import.meta.url)('skillgate/package.json').version}\n`)
} else {
  const { main } = await import('./main.ts')
  const code = await main(args)
  // A config's own timers, or a suite that was interrupted, must not keep the process alive.
  // The last turn of the loop lets a failed write be heard.
  process.stdout.write('', () => process.stderr.write('', () => setImmediate(() => process.exit(code))))
}
