import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { rootCertificates } from 'node:tls'

/** Where Debian and Alpine, Fedora, and macOS keep the authorities that they trust. */
const systemBundles = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/cert.pem',
]

export interface Bundles {
  /** A value for SSL_CERT_FILE that adds our authority to those of its present value, or of the machine. */
  fileFor(present: string | undefined): string
  /**
   * While no real host can be reached, the machine's authorities are left out. Reading them takes OpenSSL 20 ms, which
   * a library that makes a client for each call would pay each time.
   */
  trustMachine(on: boolean): void
}

export function createBundles(folder: string, authority: string): Bundles {
  const files = new Map<string | undefined, string>()
  const machineFile = join(folder, 'trusted.pem')
  const system = systemBundles.find(existsSync)
  const machine = system ? readFileSync(system, 'utf8') : rootCertificates.join('\n')
  let isTrusted: boolean | undefined

  function trustMachine(on: boolean): void {
    if (on === isTrusted) return
    isTrusted = on
    writeFileSync(`${machineFile}.next`, `${on ? machine : ''}\n${authority}`)
    renameSync(`${machineFile}.next`, machineFile)
  }

  trustMachine(true)
  return {
    trustMachine,
    fileFor(present) {
      if (!present || systemBundles.includes(present) || !existsSync(present)) return machineFile
      if (!files.has(present)) {
        files.set(present, join(folder, `trusted-${files.size}.pem`))
        writeFileSync(files.get(present)!, `${readFileSync(present, 'utf8')}\n${authority}`)
      }
      return files.get(present)!
    },
  }
}
