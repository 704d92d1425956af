import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { rootCertificates } from 'node:tls'

/** Where Debian and Alpine, Fedora, and macOS keep the authorities that they trust. */
const systemBundles = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/cert.pem',
]

/** Gives a value for SSL_CERT_FILE that adds our authority to those of its present value, or of the machine. */
export function bundler(folder: string, authority: string): (present: string | undefined) => string {
  const bundles = new Map<string | undefined, string>()
  return (present) => {
    if (!bundles.has(present)) {
      const source = [present ?? '', ...systemBundles].find(existsSync)
      const file = join(folder, `trusted-${bundles.size}.pem`)
      writeFileSync(
        file,
        `${source ? readFileSync(source, 'utf8') : rootCertificates.join('\n')}\n${authority}`,
      )
      bundles.set(present, file)
    }
    return bundles.get(present)!
  }
}
