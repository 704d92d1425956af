import { placeOf, valueAt } from '../../../harness/core/json.ts'
import { escapeRegExp, wordsOf } from '../../../harness/evidence/text.ts'
import { overlap } from '../../../harness/inference/names.ts'
import { listsFields } from '../../../harness/lexicon/messages.ts'
import { jsonschemaMessage } from '../../../harness/lexicon/runtimes.ts'
import { termsOf } from '../../../harness/lexicon/language.ts'
import type { Culprit } from '../failure.ts'
import { areFew, ownWordsOf, type ParsedMessage } from './reading.ts'
import { doubt, sure, type Shortcoming } from './remark.ts'

/**
 * Only Latin letters make a boundary, since Chinese and Japanese put no space around a name. Patterns are built
 * for every field, and a Unicode property would make each slow to compile.
 */
const latin = '[a-z_\\xe0-\\u024f]'

/** A name as a pattern that fits it in any style, singular or plural: startTime, start_time, "Start times". */
function spellings(name: string): string {
  const words = wordsOf(name).map(escapeRegExp)
  const body = words.length > 0 ? words.join('[\\s_.-]?').replace(/(?<=\w{3})s$/, '') : escapeRegExp(name)
  return `(?<!${latin})${body}(?:e?s)?(?!${latin})`
}

export function mentions(prose: string, name: string): boolean {
  const text = prose.toLowerCase()
  // Scripts such as Thai have marks between their letters, which are not part of any word.
  const isVerbatim = /[^\0-\u024f]/.test(name) && text.includes(name.toLowerCase())
  return isVerbatim || (name !== '' && new RegExp(spellings(name)).test(text))
}

function keysOf({ path }: Culprit): string[] {
  return path.filter((step) => typeof step === 'string')
}

/** Whether the message has the field's key or its title. */
function namesField(prose: string, culprit: Culprit): boolean {
  const names = [keysOf(culprit).at(-1), culprit.schema?.title]
  return names.some((name) => typeof name === 'string' && mentions(prose, name))
}

/** "Duration" for duration_minutes, as long as no other field has that word. */
function namesPartOfField(prose: string, culprit: Culprit): boolean {
  const taken = new Set(culprit.others.flatMap(wordsOf))
  return ownWordsOf(keysOf(culprit).at(-1) ?? '').some((word) => !taken.has(word) && mentions(prose, word))
}

/** Whether it calls the field what its description does. */
function echoesDescription({ ownWords }: ParsedMessage, { schema }: Culprit): boolean {
  const described = ownWordsOf(typeof schema?.description === 'string' ? schema.description : '')
  return overlap(termsOf(described.join(' ')), termsOf(ownWords.join(' ')))
}

/** Another field that the message is about, and whether that word can only be meant as a field. */
function otherFieldIn(
  { prose, ownWords }: ParsedMessage,
  culprit: Culprit,
): { name: string; plainly: boolean } | undefined {
  const named = culprit.others
    .filter((name) => !keysOf(culprit).includes(name) && mentions(prose, name))
    .map((name) => {
      const quoted = new RegExp(`["'\`/]${escapeRegExp(name)}["'\` ]`).test(prose)
      const isSubject = new RegExp(
        `(?:^\\W*|: )${spellings(name)}(?::| (?:must|is|should|cannot) )`,
        'i',
      ).test(prose)
      const isOwnWord = ownWordsOf(name).length > 0
      const isAllItSays = ownWords.every((word) => mentions(word, name) || wordsOf(name).includes(word))
      const isKey = wordsOf(name).length > 1 && prose.includes(name)
      return { name, plainly: isSubject || isKey || (isOwnWord && (quoted || isAllItSays)), isOwnWord }
    })
  return named.find(({ plainly }) => plainly) ?? named.find(({ isOwnWord }) => isOwnWord)
}

function quotes(prose: string, sent: unknown): boolean {
  const shown = typeof sent === 'string' || typeof sent === 'number' ? String(sent).slice(0, 200) : ''
  return shown !== '' && new RegExp(`(?<![\\w.])${escapeRegExp(shown)}(?!\\w)`).test(prose)
}

/** How the message points towards the field without naming it, if it does. */
function hintAt(prose: string, culprit: Culprit, args: unknown): string | undefined {
  if (jsonschemaMessage.test(prose) || quotes(prose, valueAt(args, culprit.path))) return 'quotes the value'
  const parent = keysOf(culprit).findLast((key) => mentions(prose, key))
  if (parent) return `names ${parent}`
  return culprit.broken?.keyword === 'additionalProperties' ? 'refuses an unknown field' : undefined
}

/** Whether the message points at the field that was really wrong. */
export function field(
  message: ParsedMessage,
  culprit: Culprit,
  args: unknown,
  statesRule: boolean,
): Shortcoming | undefined {
  const { prose, ownWords, understood } = message
  if (namesField(prose, culprit) || namesPartOfField(prose, culprit)) return undefined
  // For a field that should not be there, the list of those that may is as good as its name.
  const isExtra = culprit.broken?.keyword === 'additionalProperties'
  if (isExtra && listsFields.test(prose) && otherFieldIn(message, culprit)) return undefined
  const place = placeOf(culprit.path)
  const other = isExtra || jsonschemaMessage.test(prose) ? undefined : otherFieldIn(message, culprit)
  if (other?.plainly)
    return sure('error-blames-wrong-field', 2, `names ${other.name}, though ${place} was wrong`)

  const code = 'error-omits-field'
  const omission = `does not name ${place}`
  const hint = hintAt(prose, culprit, args)
  if (hint) return doubt(code, 3, `${hint} but ${omission}`)
  const isEnglish = understood && !/\p{Lo}/u.test(prose)
  if (culprit.sameForOthers) {
    // A longer message in another language may list every field by a name that we do not know.
    const remark = isEnglish || areFew(ownWords) ? sure : doubt
    return remark(code, 2, `${omission}, and is the same when another field is wrong`)
  }
  if (ownWords.length === 0) {
    const isOnlyField = args !== undefined && culprit.others.length === 0
    return isOnlyField && statesRule ? doubt(code, 3, omission) : sure(code, 2, omission)
  }
  // Beside the right rule, or in another language, its own words are most likely the field's everyday name.
  const paraphrases = statesRule || (!isEnglish && !other) || echoesDescription(message, culprit)
  return doubt(code, paraphrases ? 4 : 3, `${omission} by its key or title`)
}
