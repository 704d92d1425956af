import type { Outcome } from '../core/call.ts'
import { isObject, parseJson } from '../core/json.ts'

function isFilled(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0
  if (isObject(value)) return Object.keys(value).length > 0
  return typeof value === 'string' ? value.trim() !== '' : value === true
}

/** Whether a result is a refusal in one of its usual forms. */
export function isRefusal(value: unknown): boolean {
  if (typeof value === 'string') return /^\s*[❌⚠]/u.test(value)
  if (!isObject(value)) return false
  if (value.ok === false || value.success === false || value.isError === true) return true
  if (typeof value.status === 'string' && value.status.toLowerCase() === 'error') return true
  return isFilled(value.error)
}

/** A result as a model would read it and as data: text that holds JSON is parsed. */
export function readResult(result: unknown): { text: string; value: unknown } {
  if (typeof result !== 'string') return { text: JSON.stringify(result) ?? '', value: result }
  return { text: result, value: (/^\s*[[{]/.test(result) ? parseJson(result) : undefined) ?? result }
}

/** The outcome of a call that returned. `verdict` is the library's own word on it, if it has one. */
export function outcomeOfResult(
  result: unknown,
  verdict?: 'ok' | 'refused',
): Extract<Outcome, { kind: 'ok' | 'refused' }> {
  const { text, value } = readResult(result)
  if (verdict === 'ok' && isRefusal(value)) return { kind: 'ok', text, value, overruled: true }
  return { kind: verdict ?? (isRefusal(value) ? 'refused' : 'ok'), text, value }
}

/** HTTP statuses that speak of the caller's token or rate, and say nothing of the call. */
export function turnsAway(status: number | undefined): boolean {
  return status === 401 || status === 429
}
