// X.509 certificates after RFC 5280. Every run needs an authority before its library starts, and the packages that
// make one take longer to load than a small library takes to gate.
import { generateKeyPairSync, type KeyObject, randomBytes, sign, X509Certificate } from 'node:crypto'
import { isIP } from 'node:net'

export interface Authority {
  /** In PEM. Its key never leaves this process. */
  certificate: string
  issue(hosts: readonly string[]): { key: string; cert: string }
}

const dayMs = 86_400_000

function der(tag: number, ...parts: Uint8Array[]): Buffer {
  const content = Buffer.concat(parts)
  const { length } = content
  const size = length < 0x80 ? [length] : length < 0x100 ? [0x81, length] : [0x82, length >> 8, length & 0xff]
  return Buffer.concat([Buffer.from([tag, ...size]), content])
}

const hex = (digits: string): Buffer => Buffer.from(digits, 'hex')
const sequence = (...parts: Uint8Array[]): Buffer => der(0x30, ...parts)
const yes = hex('0101ff')
const version3 = hex('a003020102')
const ecdsaWithSha256 = sequence(der(6, hex('2a8648ce3d040302')))
const extensionIds = {
  subjectKey: '0e',
  keyUsage: '0f',
  otherNames: '11',
  constraints: '13',
  authorityKey: '23',
  purposes: '25',
}

function extension(name: keyof typeof extensionIds, value: Buffer, ...critical: Buffer[]): Buffer {
  return sequence(der(6, hex(`551d${extensionIds[name]}`)), ...critical, der(4, value))
}

function commonName(name: string): Buffer {
  return sequence(der(0x31, sequence(der(6, hex('550403')), der(0x0c, Buffer.from(name)))))
}

function daysFromNow(days: number): Buffer {
  const time = new Date(Date.now() + days * dayMs).toISOString()
  return der(0x17, Buffer.from(time.replace(/^\d\d|[-T:]|\.\d+/g, '')))
}

function otherName(host: string): Buffer {
  if (isIP(host) === 4) return der(0x87, Buffer.from(host.split('.').map(Number)))
  if (isIP(host) === 0) return der(0x82, Buffer.from(host))
  const [head = [], tail = []] = host.split('::').map((half) => half.split(':').filter(Boolean))
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill(''), ...tail]
  return der(0x87, hex(groups.map((group) => group.padStart(4, '0')).join('')))
}

export function createAuthority(): Authority {
  const [own, server] = [0, 1].map(() => generateKeyPairSync('ec', { namedCurve: 'P-256' }))
  const keyId = randomBytes(20)
  const issuer = commonName(`skillgate run ${keyId.toString('hex', 0, 4)}`)

  function certify(subject: Buffer, key: KeyObject, extensions: Buffer[]): string {
    const body = sequence(
      version3,
      der(2, hex('01'), randomBytes(15)),
      ecdsaWithSha256,
      issuer,
      sequence(daysFromNow(-1), daysFromNow(7)),
      subject,
      key.export({ type: 'spki', format: 'der' }),
      der(0xa3, sequence(...extensions)),
    )
    const signature = der(3, hex('00'), sign('sha256', body, own!.privateKey))
    return new X509Certificate(sequence(body, ecdsaWithSha256, signature)).toString()
  }

  // From 3.13 on, Python refuses a chain that lacks key identifiers or key usage.
  return {
    certificate: certify(issuer, own!.publicKey, [
      extension('constraints', sequence(yes), yes),
      extension('keyUsage', hex('03020106'), yes),
      extension('subjectKey', der(4, keyId)),
    ]),
    issue: (hosts) => ({
      key: server!.privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
      cert: certify(commonName('skillgate gateway'), server!.publicKey, [
        extension('otherNames', sequence(...hosts.map(otherName))),
        extension('purposes', sequence(der(6, hex('2b06010505070301')))),
        extension('authorityKey', sequence(der(0x80, keyId))),
      ]),
    }),
  }
}
