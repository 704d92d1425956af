import { forEachLeaf, mapStrings, placeOf, valueAt, withValueAt } from '../../../harness/core/json.ts'
import type { Sequence } from '../../../harness/core/sequence.ts'
import { concatSequences, pickSteps, withReferences } from '../../../harness/sequence/index.ts'
import type { Player } from '../player.ts'

/** In mixed case and not in alphabetical order, so that records show how they are matched and sorted. */
const endings = 'MCxfQaukdzhrbvjoeswgnytilp'

const mostOthers = 3

/** The free texts and names of a sequence, which a second record should not share with the first. */
export function namesIn({ context }: Player, sequence: Sequence): Set<string> {
  const names = new Set<string>()
  const documents = sequence.flatMap(({ files = [] }) => files.map(({ text }) => text)).join()
  for (const { skill: name, args, references = [] } of sequence) {
    const skill = context.library.skill(name)
    const fields = skill ? context.inputs(skill).fields : []
    forEachLeaf(args, (leaf, path) => {
      const field = fields.find((one) => placeOf(one.path) === placeOf(path))
      const isFree = field && !['enum', 'const', 'pattern'].some((keyword) => keyword in field.schema)
      const isReferred = references.some(({ at }) => at.join() === path.join())
      if (!isFree || isReferred || !['text', 'id', 'path', 'email'].includes(field.role)) return
      const isName = typeof leaf === 'string' && /^[^\n]{1,79}[^\n/.}]$/.test(leaf)
      if (isName && !documents.includes(leaf)) names.add(leaf)
    })
  }
  return names
}

/** The same calls about other records: each of `names` is changed, alike wherever it stands. */
export function renamed(sequence: Sequence, names: ReadonlySet<string>, copy: number): Sequence {
  const ending = [...copy.toString(26)].map((digit) => endings[parseInt(digit, 26)]).join('')
  const change = (text: string): string =>
    names.has(text) ? text.replace(/(?:@.*|\.\w{1,5})?$/, (tail) => ending + tail) : text
  const inFolder = (path: string): string => {
    const folder = [...names].find((name) => path === name || path.startsWith(`${name}/`))
    if (folder) return change(folder) + path.slice(folder.length)
    return path.replace(/(?<=^\{scratch\}\/).*/, change)
  }
  return sequence.map((step) => ({
    ...step,
    args: mapStrings(step.args, change),
    references: step.references?.map((one) => ({ ...one, path: mapStrings(one.path, change) })),
    ...(step.files && { files: step.files.map((file) => ({ ...file, path: inFolder(file.path) })) }),
  }))
}

/** One call about the records of both sequences, if it takes them as a list. `other` is a renamed copy. */
export function merged(one: Sequence, other: Sequence): Sequence | undefined {
  const both = concatSequences(one, other)
  const steps = pickSteps(
    both,
    [...both.keys()].toSpliced(one.length - 1, 1).toSpliced(-1, 0, one.length - 1),
  )
  const [first, second] = [steps.at(-2)!, steps.at(-1)!]
  const list = Object.keys(first.args as object).find((key) => Array.isArray(valueAt(first.args, [key])))
  if (!list || one.length === 1) return undefined
  const [items, more] = [first, second].map(({ args }) => valueAt(args, [list]) as unknown[])
  const moved = (second.references ?? []).flatMap(({ at: [key, index, ...rest], ...reference }) =>
    key === list ? { ...reference, at: [key, Number(index) + items!.length, ...rest] } : [],
  )
  const args = withValueAt(first.args, [list], [...items!, ...more!])
  return [...steps.slice(0, -2), withReferences({ ...first, args }, [...(first.references ?? []), ...moved])]
}

/** The last call of `base`, about each record that `world` has made in the way that `base` made its own. */
export function aboutOthers(base: Sequence, world: Sequence): Sequence[] {
  const { references = [], ...step } = base.at(-1)!
  const source = base[references[0]?.step ?? 0]!
  const makers = [...world.keys()].filter((at) => base.length > 1 && world[at]!.skill === source.skill)
  return makers.slice(0, mostOthers).map((at) => {
    const theirs = new Map<unknown, unknown>()
    forEachLeaf(source.args, (leaf, path) => theirs.set(leaf, valueAt(world[at]!.args, path)))
    const args = mapStrings(step.args, (text) => theirs.get(text) ?? text)
    const own = references.filter((reference) => base[reference.step] === source)
    return [
      ...world,
      withReferences(
        { ...step, args },
        own.map((reference) => ({ ...reference, step: at })),
      ),
    ]
  })
}
