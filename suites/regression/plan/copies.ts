import { forEachLeaf, mapStrings, placeOf } from '../../../harness/core/json.ts'
import type { Sequence } from '../../../harness/core/sequence.ts'
import type { Player } from '../player.ts'

/** Not in alphabetical order, so that records made in turn show how they are sorted. */
const endings = 'mcxfqaukdzhrbvjoeswgnytilp'

/** The free texts and names of a sequence, which a second record should not share with the first. */
export function namesIn({ context }: Player, sequence: Sequence): Set<string> {
  const names = new Set<string>()
  for (const { skill: name, args, references = [] } of sequence) {
    const skill = context.library.skill(name)
    const fields = skill ? context.inputs(skill).fields : []
    forEachLeaf(args, (leaf, path) => {
      const field = fields.find((one) => placeOf(one.path) === placeOf(path))
      const isFree = field && !['enum', 'const', 'pattern'].some((keyword) => keyword in field.schema)
      const isReferred = references.some(({ at }) => at.join() === path.join())
      if (!isFree || isReferred || !['text', 'id', 'path', 'email'].includes(field.role)) return
      if (typeof leaf === 'string' && /^[^\n]{1,79}[^\n/.}]$/.test(leaf)) names.add(leaf)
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
    ...(step.files && { files: step.files.map((file) => ({ ...file, path: inFolder(file.path) })) }),
  }))
}
