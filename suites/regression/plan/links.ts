// A call with other texts, such as the names of another call's record. Where the library checks none, the search has no
// reason to make one.
import type { SkillInputs } from '../../../harness/core/inputs.ts'
import { forEachLeaf, isObject, valueAt, type JsonObject, type Path } from '../../../harness/core/json.ts'
import type { Sequence, SequenceStep } from '../../../harness/core/sequence.ts'
import { withArguments } from '../../../harness/sequence/index.ts'
import type { Player } from '../player.ts'
import { lengthened } from './bounds.ts'
import { namesIn } from './copies.ts'
import { inputsAround, sentIn } from './neighbours.ts'

const mostPlaces = 4
const proseLength = 230

function inputsOf(player: Player, { skill, args }: SequenceStep): SkillInputs {
  return inputsAround(player.inputsOf(skill), args)
}

/** The free texts of the step that are no paths. */
function textsOf(player: Player, step: SequenceStep): [Path, string][] {
  const names = namesIn(player, [step])
  const texts: [Path, string][] = []
  forEachLeaf(step.args, (leaf, path) => {
    if (typeof leaf === 'string' && names.has(leaf) && !leaf.includes('/')) texts.push([path, leaf])
  })
  return texts.slice(0, mostPlaces)
}

/** The step with what `valueFor` gives in the place of its texts, if that is anything. */
function withTexts(
  player: Player,
  step: SequenceStep,
  valueFor: (path: Path, turn: number) => unknown,
): SequenceStep | undefined {
  const { portable } = player
  const given = portable.expand(step.args)
  if (!isObject(given)) return undefined
  const inputs = inputsOf(player, step)
  const args = textsOf(player, step).reduce<JsonObject>((all, [path], turn) => {
    const value = valueFor(path, turn)
    return (value !== undefined && inputs.withField(all, path, value)) || all
  }, given)
  return args === given ? undefined : withArguments(step, portable.contract(args))
}

/** `maker`, and then the step with the texts that it sent under the same names. */
export function afterNamesake(player: Player, maker: Sequence, step: SequenceStep): Sequence | undefined {
  const sent = sentIn(maker.slice(-1))
  const alike = withTexts(player, step, (path) => {
    const own = path.findLast((key) => typeof key === 'string')
    return sent.find(([name, value]) => name === own && typeof value === 'string')?.[1]
  })
  return alike && [...maker, alike]
}

/** The step with the names of records that other skills have made in `world`. */
export function linkingOthers(player: Player, world: Sequence, step: SequenceStep): SequenceStep | undefined {
  const names = world.flatMap((other) =>
    other.skill === step.skill ? [] : (textsOf(player, other)[0]?.[1] ?? []),
  )
  const distinct = [...new Set(names)].slice(0, 2)
  return withTexts(player, step, (_, turn) => distinct[turn])
}

/** With long texts in its last step, at which a listing cuts a title short and a name is made of the first words. */
export function withProse(player: Player, sequence: Sequence): Sequence | undefined {
  const step = sequence.at(-1)!
  const given = player.portable.expand(step.args)
  if (!isObject(given)) return undefined
  const inputs = inputsOf(player, step)
  const keys = new Set(
    sentIn(sequence.slice(0, -1).filter(({ skill }) => skill !== step.skill)).map(([, value]) => value),
  )
  const args = inputs.fields.reduce((all, { path, role, schema }) => {
    const text = valueAt(all, path)
    const isFree = !step.references?.some(({ at }) => at.join() === path.join())
    const isProse = role === 'text' || Object.keys(schema).length === 0
    if (typeof text !== 'string' || !isFree || !isProse || keys.has(text) || text.length > proseLength)
      return all
    const length = Math.min(proseLength, Number(schema.maxLength ?? Infinity))
    return inputs.withField(all, path, lengthened(text, length)) ?? all
  }, given)
  return args === given ? undefined : sequence.with(-1, withArguments(step, player.portable.contract(args)))
}

/** The step with one text changed at a time, which shows what tells one record from another. */
export function oneTextApart(player: Player, step: SequenceStep): SequenceStep[] {
  const texts = textsOf(player, step)
  return (texts.length > 1 ? texts : []).flatMap(
    ([, text], at) => withTexts(player, step, (_, turn) => (turn === at ? `other${text}` : undefined)) ?? [],
  )
}
