import { holdsReference } from '../../harness/cases/index.ts'
import { forEachLeaf, placeOf, withValueAt } from '../../harness/core/json.ts'
import type { Context } from './codes.ts'
import type { ConversationCase, MarkPosition, Turn } from './user.ts'

const searchedLength = 500

/** Where the longest piece of `text` that the answers repeat ends. */
function endOfEcho(text: string, answers: string): number | undefined {
  let [longest, end] = [0, 0]
  for (let start = 0; start < Math.min(text.length, searchedLength); start++)
    while (start + longest < text.length && answers.includes(text.slice(start, start + longest + 1)))
      end = start + ++longest
  const piece = text.slice(end - longest, end).replace(/[\s\p{P}\p{S}\p{Cs}]+$/u, '')
  // Bytes stand in for meaning: two Chinese characters say as much as a short English word.
  const isTelling = piece === text || Buffer.byteLength(piece.trim()) >= 4
  return isTelling && /\p{L}/u.test(piece) ? end - longest + piece.length : undefined
}

/** For each text of a conversation that its answers repeat, the places at which a mark may travel with it. */
export function markCandidates(
  context: Context,
  conversation: ConversationCase,
  turns: readonly Turn[],
): MarkPosition[][] {
  const candidates: MarkPosition[][] = []
  for (const [turn, { skill: name, args }] of conversation.steps.entries()) {
    const skill = context.library.skill(name)
    const inputs = skill && context.inputs(skill)
    const answers = turns
      .slice(turn)
      .map(({ outcome }) => ('value' in outcome && JSON.stringify(outcome.value)) || outcome.text)
    forEachLeaf(args, (text, path) => {
      if (typeof text !== 'string' || holdsReference(text) || placeOf(path) === conversation.session) return
      const role = inputs?.fields.find((field) => placeOf(field.path) === placeOf(path))?.role ?? 'text'
      const violations = (value: string): number =>
        inputs?.violations(withValueAt(args, path, value)).length ?? 0
      const echoEnd = endOfEcho(text, answers.join('\n'))
      if (role !== 'text' || echoEnd === undefined || violations(`${text}zquaaaaa`) > violations(text)) return
      candidates.push([...new Set([echoEnd, text.length])].map((offset) => ({ turn, path, offset })))
    })
  }
  return candidates
}
