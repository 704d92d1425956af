import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from 'node:crypto'
import { existsSync, linkSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const cipher = 'aes-256-gcm'
const [nonceBytes, tagBytes] = [12, 16]

/** Outside the home folder, which a run leaves as it was. Others can write there, so the folder must be ours alone. */
function keyFile(): string {
  const user = process.getuid?.()
  const folder = join(process.env.XDG_STATE_HOME || '/var/tmp', `skillgate-key-${user}`)
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const stats = lstatSync(folder)
  if (!stats.isDirectory() || stats.uid !== user || stats.mode & 0o077)
    throw new Error(`${folder} is not private.`)
  return join(folder, 'key')
}

/** A link either puts the whole key in place or fails, so two first runs end with the same one. */
function createKey(file: string): void {
  const draft = `${file}.${randomUUID()}`
  try {
    writeFileSync(draft, randomBytes(32), { mode: 0o600 })
    linkSync(draft, file)
  } catch (error) {
    if (!existsSync(file)) throw error
  } finally {
    rmSync(draft, { force: true })
  }
}

/** The text, encrypted so that only this user on this machine can read it; nothing where no key can be kept. */
export function seal(text: string): string | undefined {
  try {
    if (!existsSync(keyFile())) createKey(keyFile())
    const nonce = randomBytes(nonceBytes)
    const encryption = createCipheriv(cipher, readFileSync(keyFile()), nonce)
    const body = Buffer.concat([encryption.update(text), encryption.final()])
    return Buffer.concat([nonce, encryption.getAuthTag(), body]).toString('hex')
  } catch {
    return undefined
  }
}

/** What `seal` was given, unless that was on another machine. */
export function unseal(sealed: string): string | undefined {
  try {
    const bytes = Buffer.from(sealed, 'hex')
    const decryption = createDecipheriv(cipher, readFileSync(keyFile()), bytes.subarray(0, nonceBytes))
    decryption.setAuthTag(bytes.subarray(nonceBytes, nonceBytes + tagBytes))
    return Buffer.concat([
      decryption.update(bytes.subarray(nonceBytes + tagBytes)),
      decryption.final(),
    ]).toString()
  } catch {
    return undefined
  }
}
