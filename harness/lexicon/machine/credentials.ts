// How programs name credentials.

export const secretName = /(?:key|secret|token|passw(?:or)?d|credentials?)(?: |$)|^app ?id$/

export const privateKey = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\n)+[A-Za-z\d+/]{40}/

export const credentialWord =
  /(?:token|secret|password|passwd|passphrase|credentials?|apikey)$|^(?:pass|pwd?|pat|sk|auth|authorization|cookie|signature|dsn|bearer)$/

export const keyOfAccess = /\b(?:api|secret|private|access|auth|app|master|signing|encryption|license) key$/

export const hintWord = /(?:key|token|secret|password)s?$/

export const sessionCookie = /sess|sid|jwt/i

export const secretHeader = /auth|token|key|secret|cookie/i
