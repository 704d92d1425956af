import type { Exchange } from '../core/call.ts'
import { forEachLeaf, valueAt } from '../core/json.ts'
import type { Reference, Sequence, SequenceStep } from '../core/sequence.ts'
import type { Case } from '../core/settings/cases.ts'
import { resolveStep } from '../sequence/index.ts'

const written = /\{\{\s*([\w-]+)((?:\.[^.{}\s[\]]+|\[\d+\])*)\s*\}\}/g

export const holdsReference = (text: string): boolean => text.search(written) >= 0

/** The case's calls, with a reference for each `{{NAME.path}}`. A name that no earlier step took is ordinary text. */
export function sequenceOfCase({ steps }: Case): Sequence {
  return steps.map(({ skill, args }, index) => {
    const references: Reference[] = []
    forEachLeaf(args, (text, at) => {
      for (const [whole, name, way = ''] of typeof text === 'string' ? text.matchAll(written) : []) {
        const step = steps.slice(0, index).findLastIndex(({ as }) => as === name)
        const path = way.split(/[.[\]]/).filter(Boolean)
        if (step >= 0)
          references.push({ at, step, path, verbatim: true, ...(whole !== text && { part: whole }) })
      }
    })
    return references.length > 0 ? { skill, args, references } : { skill, args }
  })
}

/** The first of the step's references that the earlier answers leave open, as the user wrote it. */
export function unresolvedIn(step: SequenceStep, earlier: readonly Exchange[]): unknown {
  const open = step.references?.find((one) => resolveStep({ ...step, references: [one] }, earlier).unresolved)
  return open && (open.part ?? valueAt(step.args, open.at))
}
