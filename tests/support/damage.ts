import fc from 'fast-check'
import { forEachLeaf, type Path, withValueAt } from '../../harness/core/json.ts'

const awkward = [undefined, null, '', '(', '%', '#', '//', 'constructor', -1, [], {}, { $ref: '#' }]

/** Copies of a document in which one to three parts, large or small, are gone or are something else. */
export function damaged(document: unknown) {
  const paths: Path[] = []
  forEachLeaf(document, (_, path) => paths.push(...path.map((_step, at) => path.slice(0, at + 1))))
  const edit = fc.tuple(
    fc.constantFrom(...new Map(paths.map((path) => [path.join(), path])).values()),
    fc.oneof(fc.constantFrom<unknown>(...awkward), fc.jsonValue({ maxDepth: 2 })),
  )
  return fc
    .array(edit, { minLength: 1, maxLength: 3 })
    .map((edits) => edits.reduce((copy, [path, value]) => withValueAt(copy, path, value), document))
}
