import { createContext, Script } from 'node:vm'
import { longestQuickText } from './backtracking.ts'

const deadlineMs = 200
const answersKept = 2000
const longestKept = 300

/** A pattern took too long, so whether the text matches is not known. */
export class PatternTimeout extends Error {}

export interface Pattern {
  readonly expression: RegExp
  /** Throws a `PatternTimeout` where a plain RegExp would hang. */
  test(text: string): boolean
}

const patterns = new Map<string, Pattern>()

/** Reads ECMAScript and Python syntax. Throws a SyntaxError on anything else. */
export function compilePattern(source: string): Pattern {
  let pattern = patterns.get(source)
  if (!pattern) {
    const expression = toRegExp(source)
    const [quickLength, testSlowly] = [longestQuickText(expression.source), withDeadline(expression)]
    const test = (text: string): boolean =>
      text.length <= quickLength ? expression.test(text) : testSlowly(text)
    // ajv tells patterns apart by their string form.
    pattern = Object.assign({ expression, test }, { toString: () => String(expression) })
    patterns.set(source, pattern)
  }
  return pattern
}

/** Whether the text is known to match. */
export function matches(source: string, text: string): boolean {
  try {
    return compilePattern(source).test(text)
  } catch {
    return false
  }
}

function toRegExp(source: string): RegExp {
  const [inlineFlags = '', letters = ''] = /^\(\?([aimsu]+)\)/.exec(source) ?? []
  const flags = letters.replace(/[au]/g, '')
  const body = source
    .slice(inlineFlags.length)
    .replaceAll('(?P<', '(?<')
    .replace(/\(\?P=(\w+)\)/g, '\\k<$1>')
    .replace(/\\./g, (escape) => ({ '\\A': '^', '\\Z': '$', '\\z': '$' })[escape] ?? escape)
  try {
    return new RegExp(body, `${flags}u`)
  } catch {
    // Unicode mode refuses needless escapes such as `\-`, which are common.
    return new RegExp(body, flags)
  }
}

function withDeadline(expression: RegExp): (text: string) => boolean {
  const answers = new Map<string, boolean>()
  let tooLong = Infinity
  return (text) => {
    const answer = answers.get(text) ?? (text.length < tooLong ? testInTime(expression, text) : undefined)
    if (answer === undefined) {
      // Shorter text would be nearly as slow, so the deadline is paid only a few times.
      if (text.length < tooLong) tooLong = Math.floor(text.length * 0.7)
      throw new PatternTimeout()
    }
    if (answers.size < answersKept && text.length < longestKept) answers.set(text, answer)
    return answer
  }
}

let sandbox: object | undefined
const testInSandbox = new Script('expression.test(text)')

/** Only the timeout of `node:vm` can interrupt a match. Time lost to other processes does not count. */
function testInTime(expression: RegExp, text: string): boolean | undefined {
  sandbox = Object.assign(sandbox ?? createContext(), { expression, text })
  const start = process.cpuUsage()
  do {
    try {
      return testInSandbox.runInContext(sandbox, { timeout: deadlineMs }) === true
    } catch {
      continue
    }
  } while (process.cpuUsage(start).user / 1000 < deadlineMs / 2)
  return undefined
}
