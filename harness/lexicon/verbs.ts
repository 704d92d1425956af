import { wordSet } from './concept.ts'
import { chineseVerb, wordsOfName } from './glossary.ts'

export { wordsOfName }

/** What a verb says that a skill does. One verb may say several things: `set` makes a record, or changes it. */
export const verbs = {
  reads: wordSet(`get list read search find show describe count check is has can preview estimate lookup fetch
    query`),
  /** They show data, but may be nouns, or leave a session or a file behind. */
  shows: wordSet(
    'look view recall retrieve peek browse cat ls inspect select exists detail details info load export dump',
  ),
  /** They are seldom nouns. */
  actions:
    wordSet(`get list read fetch find search show update edit delete remove cancel close complete move rename
    lookup look query check describe mark`),
  creates:
    wordSet(`create add new make insert book open start begin register schedule place post save store upload
    submit write put set append record log remember reserve enqueue init hold draft enrol enroll subscribe upsert raise`),
  updates: wordSet('update edit modify patch change rename set'),
  appends: wordSet('append prepend'),
  overwrites: wordSet('put save write store upsert'),
  saves: wordSet('save commit flush persist'),
  deletes: wordSet('delete remove erase destroy forget'),
  finishes: wordSet('complete finish close cancel resolve approve archive pin publish'),
  changes:
    wordSet(`update edit patch modify change replace rename move copy mark complete finish close reopen toggle
    archive restore assign tag untag pin unpin star like rate increment increase decrement decrease deposit withdraw
    adjust pop dequeue take claim consume run execute import undo push vote forget approve reject reply enable disable`),
  /** What cannot be undone. */
  destroys:
    wordSet(`delete remove rm drop destroy erase wipe purge truncate clear reset kill terminate revoke cancel
    overwrite uninstall unlink ban send pay charge refund transfer deploy exec shutdown reboot clean cleanup prune flush
    empty discard`),
  judges: wordSet('validate lint verify test is diagnose explain ping health tail'),
}

export const isVerb = (word: string): boolean => Object.values(verbs).some((kind) => kind.has(word))

/** The verb with which a description opens. Chinese puts what it goes by first, as in 按编号删除订单. */
export function openingVerb(description: string): string | undefined {
  const chinese = chineseVerb.exec(/^[^，。；,.\n]{0,16}/.exec(description)?.[0] ?? '')?.[0]
  if (chinese) return wordsOfName(chinese)[0]
  // "Records" and "Lists" may be nouns, but not before an article.
  const word = /^\s*([a-z]+) (?:an?|the|all|one)\b/i.exec(description)?.[1]?.toLowerCase() ?? ''
  return [word, word.replace(/s$/, ''), word.replace(/es$/, '')].find(isVerb)
}

/** The verb and the noun with which a description opens: "Adds a note." gives add and note. */
export function openingWords(description: string): string[] | undefined {
  const verb = openingVerb(description) ?? /^[a-z]+/i.exec(description)?.[0].toLowerCase()
  const english = /^\s*\w+ (?:an?|the|all|one) (?:new |existing )?(\w+)/i
    .exec(description)?.[1]
    ?.toLowerCase()
  const chinese = /^(?:一[个条项篇份]|所有|全部)?(\p{sc=Han}{2})/u.exec(
    description.split(chineseVerb)[2] ?? '',
  )?.[1]
  const noun = english ?? (chinese && wordsOfName(chinese)[0])
  return verb && noun ? [verb, noun] : undefined
}
