import type { Field } from '../../harness/core/inputs.ts'
import { wordsOf } from '../../harness/evidence/text.ts'
import type { SentLeaf, Capture } from './capture.ts'

/** A name in any style, singular or plural, as one word. */
export const plainName = (name: string): string =>
  wordsOf(name)
    .map((word) => word.replace(/ies$/, 'y').replace(/s$/, ''))
    .join('')

export const wordsIn = ({ name }: Field): string => wordsOf(name).join(' ')

/** What the request calls the place of a leaf. A path segment goes by its OpenAPI name, or by the segment before it. */
export function nameOf(leaf: SentLeaf, { leaves, requests }: Capture): string {
  if (leaf.part !== 'path') return plainName(/([^.[\]]+)[[\]]*$/.exec(leaf.place)?.[1] ?? '')
  const segments = leaves.filter(({ at, part }) => at === leaf.at && part === 'path')
  const index = segments.findIndex(({ place }) => place === leaf.place)
  const declared = requests[leaf.at]?.operation?.name?.split('/').at(index - segments.length)
  return plainName(/^\{(.*)\}$/.exec(declared ?? '')?.[1] ?? String(segments[index - 1]?.value ?? ''))
}

/** Whether the request's name for this place is the field's. */
export function isPlaceOf(field: Field, leaf: SentLeaf, capture: Capture): boolean {
  const [own, theirs] = [plainName(field.name), nameOf(leaf, capture)]
  return (
    theirs !== '' &&
    (own === theirs || (leaf.part === 'path' && own.replace(/(?:id|key|number)$/, '') === theirs))
  )
}
