import type { Skill } from '../core/skill.ts'
import { creates } from './effects.ts'
import { isIdentifier, nounsOf, parseKey } from './names.ts'
import type { ExtractedValue } from './extraction.ts'
import { wordsOfName } from '../lexicon/glossary.ts'
import { namesOwner } from '../lexicon/fields.ts'
import { recordKey } from '../lexicon/keys.ts'

const nameKeys = /^(?:name|title|path|file|filename|url|uri)$/
const openingVerbs = /^(?:load|import|ingest|parse|connect)$/
const handleNouns = ['session', 'handle', 'connection', 'dataset', 'dataframe']

/** Whether a value in a write's result names what that write made, and not something that was there before. */
export function isNewIn(skill: Skill, extracted: ExtractedValue, sent: readonly ExtractedValue[]): boolean {
  const { key, value, path, holder } = extracted
  if (holder === undefined) return false
  if (sent.length > 0 && isNewHandle(skill, extracted)) return true
  const { head, nouns } = parseKey(key)
  const subject = nounsOf(skill)
  const telling = sent.map((given) => given.value).filter((given) => String(given).length >= 4)
  // `project: 'main'` in a new note is where it was put, and no thing of ours.
  const namesIt = isIdentifier(head) || subject.includes(head) || nameKeys.test(head)
  if (!namesIt && !telling.some((given) => String(value).includes(String(given)))) return false
  // `owner_id` in a new note is somebody else's id.
  const isOfAnotherKind = nouns.length > 0 && !nouns.some((noun) => subject.includes(noun))
  if (isOfAnotherKind && !(creates(skill) && isOnlyIdentifier(holder))) return false
  // Long prose may go on to list what was there.
  if (typeof holder === 'string')
    return creates(skill) && (!holder.trim().includes('\n', 200) || holder.indexOf(String(value)) < 200)

  const texts = Object.values(holder ?? {}).filter((item) => typeof item === 'string')
  const showsOurText = telling.some(
    (given) => typeof given === 'string' && texts.some((text) => text.includes(given)),
  )
  const isTheResult = path
    .slice(0, -1)
    .every(
      (step) => typeof step === 'string' && (recordKey.test(step) || subject.includes(parseKey(step).head)),
    )
  return showsOurText || (creates(skill) && isTheResult)
}

/** Whether what looks like an id in prose is a path that was sent, or a piece of something that was. */
export function isFragment({ key, value, holder }: ExtractedValue, sent: readonly ExtractedValue[]): boolean {
  if (typeof holder !== 'string' || String(value).length < 8) return false
  const text = String(value)
  return sent.some(
    (given) => (key === 'path' || String(given.value) !== text) && String(given.value).includes(text),
  )
}

/** `load_table` opens a session on what it was given. `load_session` finds one that was there. */
function isNewHandle(skill: Skill, { key, path }: ExtractedValue): boolean {
  const { head, nouns } = parseKey(key)
  const noun = isIdentifier(head) ? (nouns.at(-1) ?? head) : head
  return (
    handleNouns.includes(noun) &&
    !nounsOf(skill).includes(noun) &&
    wordsOfName(skill.name).some((word) => openingVerbs.test(word)) &&
    path.slice(0, -1).every((step) => recordKey.test(String(step)))
  )
}

function isOnlyIdentifier(holder: unknown): boolean {
  const keys = Object.keys(holder ?? {}).filter((key) => isIdentifier(parseKey(key).head))
  return keys.length <= 1 && !keys.some((key) => namesOwner.test(key))
}
