import { forEachLeaf } from '../../harness/core/json.ts'
import { escapeRegExp } from '../../harness/evidence/text.ts'
import type { ErrorMessage } from './failure.ts'

const varying = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|\b(?=[a-f]*\d)[\da-f]{8,}\b|\d+(?:[.,]\d+)*/gi

/** The message without what changes from call to call: the skill, the field, sent values, numbers and ids. */
export function skeletonOf({ text, skill, args, cause }: ErrorMessage): string {
  const path = cause.kind === 'input' ? (cause.culprit?.path ?? []) : []
  const parts = [skill ?? '', ...path.filter((step) => typeof step === 'string')]
  forEachLeaf(args, (leaf) => typeof leaf === 'string' && leaf.length > 2 && parts.push(leaf))
  return parts
    .filter((part) => part !== '' && text.includes(part))
    .sort((a, b) => b.length - a.length)
    .reduce(
      (rest, part) =>
        part.length > 20
          ? rest.replaceAll(part, '…')
          : rest.replace(new RegExp(`(?<!\\w)${escapeRegExp(part)}(?!\\w)`, 'g'), '…'),
      text,
    )
    .replace(varying, '…')
    .slice(0, 4000)
}
