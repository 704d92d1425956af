import type { Exchange } from '../../../harness/core/call.ts'
import { mayWrite } from '../../../harness/core/skill.ts'
import { wordsOf } from '../../../harness/evidence/text.ts'
import { admitsMemory } from '../../../harness/lexicon/descriptions.ts'
import { namesCacheSwitch } from '../../../harness/lexicon/fields.ts'
import { choicesOf, type Relation } from './follow-ups.ts'

/** An answer that is drawn by lot does not follow the pattern this many times. */
const rounds = 6

/** Options that are merged into shared defaults hold for every later caller who leaves them out. */
export const stickyOption: Relation = async (field, followUps) => {
  const choices = field.required ? [] : choicesOf(field).slice(0, 2)
  if (choices.length < 2 || followUps.says(field, admitsMemory)) return undefined
  const texts: string[] = []
  let pair: [Exchange, Exchange] | undefined
  for (let turn = 0; turn < rounds; turn++) {
    const given = await followUps.success({ [field.name]: choices[turn % 2] })
    const text = given?.outcome.text
    const answer = await followUps.success({ [field.name]: undefined })
    if (!given || !answer || answer.outcome.text !== text || text === texts[turn - 1]) return undefined
    if (turn >= 2 && text !== texts[turn - 2]) return undefined
    texts.push(answer.outcome.text)
    pair = [given, answer]
  }
  return (
    pair && {
      code: 'cross-talk',
      what: `answers a call without ${field.name} with the ${field.name} of the call before it`,
      hint: 'Merge options into a copy of the defaults, not into the defaults themselves.',
      answer: pair[1],
      earlier: [pair[0]],
    }
  )
}

/** A cache that is keyed by the text alone answers with whichever option came first. */
export const cachedWithoutOption: Relation = async (field, followUps) => {
  const choices = choicesOf(field).slice(0, 2)
  const key = followUps.fields.find(({ role, required }) => role === 'text' && required)
  if (choices.length < 2 || !key || namesCacheSwitch.test(field.name)) return undefined
  const shapes: string[] = []
  let pair: [Exchange, Exchange] | undefined
  for (let turn = 0; turn < rounds; turn++) {
    const word = followUps.newWord()
    const first = await followUps.success({ [key.name]: word, [field.name]: choices[turn % 2] })
    const answer =
      first && (await followUps.success({ [key.name]: word, [field.name]: choices[1 - (turn % 2)] }))
    if (!first || answer?.outcome.text !== first.outcome.text) return undefined
    const shape = first.outcome.text.replaceAll(word, '').replaceAll(word.toUpperCase(), '^')
    if (shape === shapes[turn - 1] || (turn >= 2 && shape !== shapes[turn - 2])) return undefined
    shapes.push(shape)
    pair = [first, answer]
  }
  return (
    pair && {
      code: 'cross-talk',
      what: `answers with the ${field.name} of an earlier call that had the same ${key.name}`,
      mayBeMeant: false,
      hint: 'Put every argument that changes the answer into the key of the cache.',
      answer: pair[1],
      earlier: [pair[0]],
    }
  )
}

/** A list that is made once, as a mutable default in Python is, gathers the arguments of every caller. */
export const gatheredText: Relation = async (field, followUps) => {
  if (field.role !== 'text' || mayWrite(followUps.skill) || followUps.says(field, admitsMemory))
    return undefined
  const word = followUps.newWord()
  const first = await followUps.success({ [field.name]: word })
  const answer =
    first?.outcome.text.includes(word) && (await followUps.success({ [field.name]: followUps.newWord() }))
  if (!first || !answer || !answer.outcome.text.includes(word)) return undefined
  if (admitsMemory.test(wordsOf(`${followUps.skill.name} ${answer.outcome.text}`).join(' '))) return undefined
  return {
    code: 'cross-talk',
    what: `claims readOnlyHint, but answers with the ${field.name} of an earlier call`,
    hint: 'Make lists and objects anew for each call. In Python, a default such as [] is shared by all calls.',
    answer,
    earlier: [first],
  }
}
