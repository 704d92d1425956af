import type { Outcome } from '../core/call.ts'
import { isObject, unpacked, type JsonObject } from '../core/json.ts'
import { soundsInvalid } from '../lexicon/failures.ts'
import { errorNumberKey, incidentalKey, messageKey, statusKey, errorStatus } from '../lexicon/keys.ts'

export function isFilled(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0
  if (isObject(value)) return Object.keys(value).length > 0
  return typeof value === 'string' ? value.trim() !== '' : value === true
}

export const isStatusKey = (key: string): boolean => statusKey.test(key) || errorNumberKey.test(key)
export const isSuccessCode = (code: unknown): boolean => /^(?:0+|200)$/.test(String(code))

/** `{ code: 400, msg }` and `{ errcode: 40001, errmsg }`: a failing code and its message, and no data beside them. */
function isCodedRefusal(value: JsonObject): boolean {
  const keys = Object.keys(value)
  const [codeKey, textKey] = [keys.find(isStatusKey), keys.find((key) => messageKey.test(key))]
  if (!codeKey || !textKey) return false
  const [code, message] = [String(value[codeKey]), value[textKey]]
  const holdsData = keys.some(
    (key) =>
      key !== codeKey &&
      key !== textKey &&
      !incidentalKey.test(key) &&
      (isFilled(value[key]) || typeof value[key] === 'number'),
  )
  if (holdsData || typeof message !== 'string' || !/^-?\d+$/.test(code) || isSuccessCode(code)) return false
  // Some libraries succeed with 1 or 20000.
  return errorNumberKey.test(codeKey) || /^(?:[45]\d\d|-\d+)$/.test(code) || soundsInvalid.test(message)
}

/** Whether a result is a refusal in one of its usual forms. */
export function isRefusal(value: unknown): boolean {
  if (typeof value === 'string') return /^\s*[❌⚠]/u.test(value)
  if (!isObject(value)) return false
  if (value.ok === false || value.success === false || value.isError === true) return true
  if (typeof value.status === 'string' && errorStatus.test(value.status)) return true
  return isFilled(value.error) || isFilled(value['错误']) || isCodedRefusal(value)
}

/** A result as a model would read it and as data: text that holds JSON is parsed. */
export function readResult(result: unknown): { text: string; value: unknown } {
  if (typeof result !== 'string') return { text: JSON.stringify(result) ?? '', value: result }
  return { text: result, value: unpacked(result) }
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
