/** The gate cannot do what was asked. The user sees the message, with no stack, and the exit code is 2. */
export class GateError extends Error {
  override name = 'GateError'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/**
 * A `GateError` explains itself, and so does the system, as when a disk is full. Anything else is a bug, and its
 * stack is what a bug report needs.
 */
export function describeFailure(error: unknown): string {
  return error instanceof GateError || !(error instanceof Error) || 'syscall' in error
    ? messageOf(error)
    : `Unexpected error: ${error.stack}`
}
