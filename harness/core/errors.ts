/** The gate cannot do what was asked. The user sees the message, with no stack, and the exit code is 2. */
export class GateError extends Error {
  override name = 'GateError'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
