import type { Outcome } from '../../../harness/core/call.ts'
import { forEachLeaf, isObject, parseJson } from '../../../harness/core/json.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import type { Code } from '../codes.ts'
import type { Cause, ErrorMessage } from '../failure.ts'

export type Context = SuiteContext<Code>

/** A failure that the suite brought about. */
export interface Provoked extends ErrorMessage {
  skill: string
  /** Completes "When …". */
  occasion: string
  /** It took a fault, so no other suite can have seen it. */
  underFault?: true
}

/** Each suite has its own `{scratch}`, and a failure may come from an earlier one. */
const inScratch = /\/skillgate-\w{6}(?:\/|$)/

export type Failed = Extract<Outcome, { kind: 'refused' | 'threw' }>

export function argumentsRuns({ settings }: Context): boolean {
  return settings.suites?.includes('arguments') ?? true
}

export function hasMessage(outcome: Outcome): outcome is Failed {
  return outcome.kind === 'refused' || outcome.kind === 'threw'
}

/** The text, and any structured data that came beside it and not within it. */
function wholeMessage(outcome: Failed): string {
  const data = outcome.kind === 'refused' ? outcome.value : undefined
  const isBeside = (isObject(data) || Array.isArray(data)) && parseJson(outcome.text) === undefined
  return isBeside ? `${outcome.text}\n${JSON.stringify(data)}` : outcome.text
}

/** A skill that builds a path from its arguments is expected to say which file it could not open. */
function isAboutOurFile(context: Context, skill: Skill, args: unknown, text: string): boolean {
  const { fields } = context.inputs(skill)
  // A choice that the schema offers is the library's own, and so is the file that it stands for.
  const choices = fields.flatMap(({ schema }) => schema.enum ?? [])
  let quotesUs = false
  forEachLeaf(args, (leaf) => {
    quotesUs ||= typeof leaf === 'string' && !choices.includes(leaf) && text.includes(`/${leaf.slice(0, 4)}`)
  })
  const isFileError = /\bE(?:NOENT|ISDIR|NOTDIR|NAMETOOLONG|EXIST)\b|\[Errno \d+\]/.test(text)
  return (quotesUs && isFileError) || fields.some(({ role }) => role === 'path')
}

/** A mock on loopback stands for a public host, which a message may name. */
function isMockedHost({ instruments }: Context, host: string, text: string): boolean {
  const ports = text.split(`//${host}:`).slice(1)
  return ports.length > 0 && ports.every((rest) => instruments.mocks(Number.parseInt(rest)))
}

export function provoked(
  context: Context,
  skill: Skill,
  { args, outcome, cause, occasion }: { args: unknown; outcome: Failed; cause: Cause; occasion: string },
): Provoked {
  const text = wholeMessage(outcome)
  const isKnown = (detail: string): boolean =>
    inScratch.test(detail) ||
    context.knowledge.wasSent(detail) ||
    isMockedHost(context, detail, text) ||
    JSON.stringify(skill.declaration).includes(detail) ||
    (detail.startsWith('/') && isAboutOurFile(context, skill, args, text))
  return { skill: skill.name, args, text, cause, occasion, secret: context.secrets.find(text), isKnown }
}
