import { existsSync, realpathSync } from 'node:fs'
import { SourceMap } from 'node:module'
import { relative, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type { Location } from '../core/finding.ts'
import { otherFrame } from '../lexicon/runtimes.ts'
import { packageFile } from '../system/files.ts'
import { sourceText } from '../system/project-files.ts'

interface Frame extends Location {
  column?: number
}

const maxStackLength = 20_000
const maxScriptBytes = 20_000_000
const pythonFrame = /File \\?"([^"\n]+?)\\?", line (\d+)/g
const installed = /\/(?:node_modules|site-packages|dist-packages|pkg\/mod|\.cargo|lib\/python[\d.]+)\//

const packageOf = (path: string): string | undefined =>
  /^.*node_modules\/(?:@[^/]+\/)?[^/]+\//.exec(path)?.[0]

/** The innermost first. Python prints it last. */
function framesIn(stack: string): Frame[] {
  const text = stack.slice(-maxStackLength)
  const python = Array.from(text.matchAll(pythonFrame), ([, file, line]) => ({
    file: file!,
    line: Number(line),
  }))
  const others = Array.from(text.matchAll(otherFrame), ([, ...groups]) => {
    const [file, line, column] = groups.filter((group) => group !== undefined)
    return { file: file!, line: Number(line), column: column ? Number(column) : undefined }
  })
  return [...python.reverse(), ...others]
}

/** Where a compiled frame came from, if its script has a source map and that source is there. */
function originalOf({ file, line, column }: Frame): Location | undefined {
  if (column === undefined || !/\.[cm]?js$/.test(file)) return undefined
  const script = sourceText(file, maxScriptBytes)
  const link = /^sourceMappingURL=(\S+)/.exec(script.slice(script.lastIndexOf('sourceMappingURL=')))?.[1]
  if (!link) return undefined
  const isInline = link.startsWith('data:')
  const base = isInline ? pathToFileURL(file) : new URL(link, pathToFileURL(file))
  const payload = JSON.parse(
    isInline
      ? Buffer.from(link.slice(link.indexOf(',') + 1), 'base64').toString()
      : sourceText(fileURLToPath(base), maxScriptBytes),
  )
  const entry = new SourceMap(payload).findEntry(line - 1, column - 1)
  if (!('originalSource' in entry)) return undefined
  const source = fileURLToPath(
    new URL(`${payload.sourceRoot?.replace(/[^/]$/, '$&/') ?? ''}${entry.originalSource}`, base),
  )
  return existsSync(source) ? { file: source, line: entry.originalLine + 1 } : undefined
}

/** A stack is a library's text, so its frames may be anything. */
function placesOf(frame: Frame, root: string): Location[] {
  const places: Location[] = []
  try {
    const path = frame.file.startsWith('file:') ? fileURLToPath(frame.file) : resolve(root, frame.file)
    const file = realpathSync(path)
    places.push({ file, line: frame.line })
    places.unshift(originalOf({ ...frame, file }) ?? places[0]!)
  } catch {
    // What was found so far stands.
  }
  return places
}

/** The innermost frame in the library's own code: what is measured, or else is in `root` and not installed. */
export function ownFrameIn(stack: string, root: string, measured: ReadonlySet<string>): Location | undefined {
  const base = realpathSync(root)
  // A published package is measured under the names of sources that it may not ship.
  const packages = new Set(Array.from(measured, packageOf).filter(Boolean))
  const isOurs = (file: string): boolean =>
    file.startsWith(packageFile('dist/')) || file.startsWith(packageFile('harness/'))
  const isOwn = ({ file }: Location): boolean => {
    const path = relative(base, file)
    return (
      measured.has(path) ||
      packages.has(packageOf(path)) ||
      !(path.startsWith('..') || installed.test(`/${path}`) || isOurs(file))
    )
  }
  for (const frame of framesIn(stack)) {
    const places = placesOf(frame, base)
    if (places.some(isOwn) && places[0]!.line > 0)
      return { file: relative(base, places[0]!.file), line: places[0]!.line }
  }
  return undefined
}
