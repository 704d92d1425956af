import type { Request } from '../../harness/core/call.ts'
import { GateError } from '../../harness/core/errors.ts'
import { valueAt } from '../../harness/core/json.ts'
import { clip } from '../../harness/evidence/text.ts'
import { findLayout, plainLayout, readAnswer, type Layout } from './answers.ts'
import type { Context } from './codes.ts'
import type { Original } from './subjects.ts'
import {
  bare,
  callDialects,
  fromTemplate,
  namesTheSkill,
  valueDialects,
  writeCall,
  type Dialect,
} from './text/dialects.ts'
import { draftOf, wholeText } from './text/draft.ts'

/** A function under test, with what was learnt about it from well-formed calls. */
export interface Parser {
  member: 'parse' | 'parseArguments'
  dialect: Dialect
  layout: Layout
  /** Arguments that it was seen to accept. */
  accepted: Original
}

export function requestFor(member: Parser['member'], text: string, skill: string): Request {
  return member === 'parse' ? { kind: member, text } : { kind: member, text, skill }
}

function dialectsToTry({ settings, library }: Context, member: Parser['member']): Dialect[] {
  if (member === 'parseArguments') return [bare]
  if (settings.callTemplate) return [fromTemplate(settings.callTemplate)]
  return library.skills.length > 0 ? callDialects : [bare, ...callDialects, ...valueDialects.slice(1)]
}

/** A parser of calls that is given bare arguments may return them as a call with no name. */
async function returnsAnyValue(
  { library }: Context,
  { member, dialect, layout, accepted }: Parser,
): Promise<boolean> {
  const call = writeCall(callDialects[0] ?? bare, accepted.subject.name, JSON.stringify(accepted.value))
  const outcome = await library.send(requestFor(member, dialect.open + call + dialect.close, ''))
  const answer = readAnswer(outcome, layout, '')
  return (
    answer.kind !== 'calls' ||
    answer.saysError ||
    valueAt(answer.calls[0]?.arguments, ['arguments']) !== undefined
  )
}

/** Finds out how the function wants a call written and where it puts the result. */
export async function detectParser(
  context: Context,
  member: Parser['member'],
  originals: Original[],
): Promise<Parser> {
  const { library } = context
  let firstAnswer: string | undefined
  for (const accepted of originals) {
    const { subject, value } = accepted
    // One at a time, so that a parser sees few texts that are foreign to it.
    for (const dialect of dialectsToTry(context, member)) {
      const draft = draftOf(accepted, dialect)
      if (!draft) continue
      const text = wholeText(draft)
      const outcome = await library.send(requestFor(member, text, subject.name))
      firstAnswer ??= `Given ${text}, it answered: ${clip(outcome.text, 300) || 'nothing'}`
      // The checks will show this again, and report it.
      if (outcome.kind === 'timed-out' || outcome.kind === 'crashed')
        return { member, dialect, layout: plainLayout, accepted }
      const name = namesTheSkill(dialect) ? subject.name : undefined
      const layout = outcome.kind === 'ok' && findLayout(outcome.value, value, name)
      if (!layout) continue
      const parser = { member, dialect, layout, accepted }
      if (name || member === 'parseArguments' || (await returnsAnyValue(context, parser))) return parser
    }
  }
  const advice =
    member === 'parseArguments'
      ? 'It must return the arguments as an object.'
      : 'If it has an envelope of its own, give that as --template or "callTemplate". If it takes only certain names, give it to "skillgate run" as the parse() of an adapter.'
  throw new GateError(
    `${member}() read no well-formed call, so it cannot be checked. ${firstAnswer ?? ''}\n${advice}`,
  )
}
