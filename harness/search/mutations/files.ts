import { existsSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, extname, isAbsolute, join, relative } from 'node:path'
import type { Field } from '../../core/inputs.ts'
import { forEachLeaf, valueAt, type Path } from '../../core/json.ts'
import { liesInScratch } from '../../system/scratch.ts'
import { linkAt, takesText } from '../fields.ts'
import type { Mutator } from '../mutator.ts'
import type { Draft } from '../types.ts'
import { oddities, sampleFileAt } from '../values/documents.ts'
import { formatsFor, withExcerpt } from './documents.ts'

type Drafts = Generator<Draft | undefined>

const maxChangedBytes = 20_000
const maxOddFields = 2

/** The folder in `{scratch}` that another argument names, since a path often starts from there. */
function folderIn({ args }: Draft, own: Path, scratch: string): string {
  let folder = scratch
  forEachLeaf(args, (leaf, path) => {
    const isFolder =
      typeof leaf === 'string' && leaf.startsWith(scratch) && !extname(leaf) && existsSync(`${leaf}/`)
    if (isFolder && path.join() !== own.join()) folder = leaf
  })
  return folder
}

/** The call with a new sample file in the field, named by its whole path or from the folder that holds it. */
export function withSampleFile(
  mutator: Mutator,
  draft: Draft,
  field: Field,
  ending: string,
  isRelative = false,
): Draft | undefined {
  const { scratch, newMark } = mutator.shared
  const mark = newMark()
  const path = join(folderIn(draft, field.path, scratch), `${mark}${ending}`)
  const named = mutator.put(draft, field, isRelative ? basename(path) : path)
  const placed = mutator.withFiles(named, [sampleFileAt(path, mark)])
  return placed && (withExcerpt(mutator, placed) ?? placed)
}

export function withSampleFolder(mutator: Mutator, draft: Draft, field: Field): Draft | undefined {
  const { scratch, newMark } = mutator.shared
  const mark = newMark()
  const names = [`${mark}.md`, `${mark}.py`, `.${mark}.txt`, `data/${mark}.csv`, `data/deep/${mark}.json`]
  const files = names.map((name) => sampleFileAt(join(scratch, mark, name), mark))
  return mutator.withFiles(mutator.put(draft, field, join(scratch, mark)), files)
}

/** The first text of the workspace that is still there. Data files are left alone, as they may be the library's store. */
function textInWorkspace({ shared: { workspace, scratch } }: Mutator): string | undefined {
  return workspace.find((path) => {
    const isText =
      /^(?:\/[^./]+)+\.(?:txt|md|py|[jt]s)$/.test(path.slice(scratch.length)) && liesInScratch(path)
    const stats = isText ? statSync(path, { throwIfNoEntry: false }) : undefined
    return stats?.isFile() && stats.size < maxChangedBytes
  })
}

/** What a path may need to be: a file of each likely format, a folder, or a name from where the library keeps its files. */
export function* withEachFile(mutator: Mutator, draft: Draft, field: Field): Drafts {
  const { scratch } = mutator.shared
  const present = String(valueAt(draft.args, field.path) ?? mutator.madeUp(field))
  const named = formatsFor(mutator, field).map((format) => `.${format}`)
  const endings = [...new Set([extname(present), ...named, '.md'].filter(Boolean))]
  const own = extname(present) && textInWorkspace(mutator)
  if (own) yield mutator.link(draft, field, { key: 'file path', value: own, origin: 'file' })
  if (!extname(present)) yield withSampleFolder(mutator, draft, field)
  for (const ending of endings) yield withSampleFile(mutator, draft, field, ending)
  if (isAbsolute(present)) yield mutator.put(draft, field, relative(scratch, present) || '.')
  yield withSampleFile(mutator, draft, field, endings[0]!, true)
  yield mutator.put(draft, field, scratch)
}

/** The call, after the user has added a line to a text of the workspace, and saved a new one beside it. */
export function withChangedWorkspace(mutator: Mutator, draft: Draft): Draft | undefined {
  const { scratch, newMark } = mutator.shared
  const [path, mark] = [textInWorkspace(mutator), newMark()]
  if (!path) return undefined
  const changed = {
    path,
    text: `${readFileSync(path, 'utf8')}\n${/\.[jt]s$/.test(path) ? '//' : '#'} ${mark}\n`,
  }
  return { ...draft, files: [...draft.files, changed, sampleFileAt(join(scratch, `${mark}.txt`), mark)] }
}

/** The call with each of two branches of the workspace in its first required text, and a changed file. */
export function* onEachBranch(mutator: Mutator, draft: Draft): Drafts {
  const field = mutator.fields.find((one) => one.required && one.role !== 'path' && takesText(one))
  const tokens = mutator.shared.dictionary.sources.flatMap((source) => source.tokens)
  for (const branch of tokens.filter(({ key, entry }) => key === 'branch name' && !entry).slice(-2)) {
    const named = field && mutator.link(draft, field, branch)
    yield named && (withChangedWorkspace(mutator, named) ?? named)
  }
}

/** A call that works, on what else a path may lead to: nothing, the other kind of thing, or a file that is odd. */
export function* withOddFiles(mutator: Mutator, draft: Draft): Drafts {
  const { scratch, newMark } = mutator.shared
  const fields = mutator.fields.filter(({ role, path }) => role === 'path' && valueAt(draft.args, path))
  for (const field of fields.slice(0, maxOddFields)) {
    const present = String(valueAt(draft.args, field.path))
    const [ending, mark] = [extname(present), newMark()]
    const path = join(folderIn(draft, field.path, scratch), `${mark}${ending}`)
    const naming = (whole: string): Draft | undefined =>
      mutator.put(draft, field, isAbsolute(present) ? whole : relative(scratch, whole))
    const sample = sampleFileAt(path, mark)
    const files = [{ path }, sample, ...(ending ? oddities(sample) : [])]
    for (const file of files) yield mutator.renamed(mutator.withFiles(naming(path), [file]))
    const roundabout = `${dirname(present)}/./${mark}/../${basename(present)}`
    yield mutator.put(draft, field, roundabout, linkAt(draft, field)?.token)
    yield mutator.renamed(naming(join(path, 'deep', basename(path))))
    yield mutator.renamed(mutator.withFiles(naming(join(path, basename(path))), [sample]))
  }
}
