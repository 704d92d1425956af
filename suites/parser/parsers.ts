import type { Request } from '../../harness/core/call.ts'
import { GateError } from '../../harness/core/errors.ts'
import { isObject, valueAt } from '../../harness/core/json.ts'
import { isRefusal } from '../../harness/oracle/refusals.ts'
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
  if (layout.args.length === 0) return true
  const call = writeCall(callDialects[0] ?? bare, accepted.subject.name, JSON.stringify(accepted.value))
  const text = dialect.open + call + dialect.close
  const answer = readAnswer(await library.send(requestFor(member, text, '')), layout, '', text)
  return (
    answer.kind !== 'calls' ||
    answer.saysError ||
    valueAt(answer.calls[0]?.arguments, ['arguments']) !== undefined
  )
}

/** What one well-formed call shows. A reading that is not certain serves only if no better one is found. */
async function probe(
  context: Context,
  guess: Parser,
): Promise<{ account: string; reading?: Parser; isCertain?: boolean } | undefined> {
  const { member, dialect, accepted } = guess
  const draft = draftOf(accepted, dialect)
  if (!draft) return undefined
  const text = wholeText(draft)
  const outcome = await context.library.send(requestFor(member, text, draft.name))
  const account = `Given ${text}, it answered: ${clip(outcome.text, 300) || 'nothing'}`
  // The checks will show this again, and report it.
  if (outcome.kind === 'timed-out' || outcome.kind === 'crashed')
    return { account, reading: guess, isCertain: true }
  if (outcome.kind !== 'ok') return { account }

  const name = namesTheSkill(dialect) ? draft.name : undefined
  const layout = findLayout(outcome.value, accepted.value, name)
  if (layout) {
    const reading = { ...guess, layout }
    const isCertain =
      name !== undefined || member === 'parseArguments' || (await returnsAnyValue(context, reading))
    return { account, reading, isCertain }
  }
  // What parseArguments must return is known, so other arguments are a defect and not another layout.
  const isMisread = member === 'parseArguments' && isObject(outcome.value) && !isRefusal(outcome.value)
  return { account, reading: isMisread ? guess : undefined }
}

const advice = {
  parseArguments: 'It must return the arguments as an object.',
  parse:
    'If it has an envelope of its own, give that as --template or "callTemplate". If it takes only certain names, give it to "skillgate run" as the parse() of an adapter.',
}

/** Finds out how the function wants a call written, and where it puts the result. */
export async function detectParser(
  context: Context,
  member: Parser['member'],
  originals: Original[],
): Promise<Parser> {
  let firstAccount: string | undefined
  for (const accepted of originals) {
    let secondBest: Parser | undefined
    // One at a time, so that a parser sees few texts that are foreign to it.
    for (const dialect of dialectsToTry(context, member)) {
      const seen = await probe(context, { member, dialect, layout: plainLayout, accepted })
      if (seen?.reading && seen.isCertain) return seen.reading
      secondBest ??= seen?.reading
      firstAccount ??= seen?.account
    }
    if (secondBest) return secondBest
  }
  throw new GateError(
    `${member}() read no well-formed call, so it cannot be checked. ${firstAccount}\n${advice[member]}`,
  )
}
