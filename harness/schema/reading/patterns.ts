import { createContext, Script } from 'node:vm'

const deadlineMs = 200
const timeoutsAllowed = 3
/** No pattern backtracks for long on so few characters. */
const harmlessLength = 12
const answersKept = 2000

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
    const test = mayBacktrack(source) ? withDeadline(expression) : (text: string) => expression.test(text)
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

/** A repeated group, or several repetitions, can take more than linear time. So can one with no anchor. */
function mayBacktrack(source: string): boolean {
  const skeleton = source.replace(/\\./g, 'x').replace(/\[[^\]]*\]/g, 'x')
  const repetitions = skeleton.match(/[*+]|,\d*\}/g)?.length ?? 0
  return /\)[*+{]/.test(skeleton) || repetitions > (skeleton.startsWith('^') ? 1 : 0)
}

let sandbox: { expression?: RegExp; text?: string } | undefined
const testInSandbox = new Script('expression.test(text)')

function withDeadline(expression: RegExp): (text: string) => boolean {
  const answers = new Map<string, boolean>()
  let tooLong = Infinity
  let timeouts = 0
  return (text) => {
    if (text.length <= harmlessLength) return expression.test(text)
    let answer = answers.get(text)
    if (answer !== undefined) return answer
    if (text.length >= tooLong) throw new PatternTimeout()
    try {
      sandbox = Object.assign(sandbox ?? createContext(), { expression, text })
      answer = testInSandbox.runInContext(sandbox, { timeout: deadlineMs }) === true
    } catch {
      tooLong = ++timeouts < timeoutsAllowed ? text.length : 0
      throw new PatternTimeout()
    }
    if (answers.size < answersKept) answers.set(text, answer)
    return answer
  }
}
