import { createRequire, SourceMap } from 'node:module'
import { dirname, resolve } from 'node:path'
import type * as Babel from '@babel/parser'
import { isObject, parseJson } from '../core/json.ts'
import { childrenOf, cluesIn, constantOf, type SyntaxNode } from './javascript-clues.ts'
import type { Outline, Probe } from './protocol.ts'

/** It has run if V8's count at `at` is above that at `unless`, or above 0. */
export interface OffsetProbe extends Probe {
  at: number
  unless?: number
}

type Place = { line: number; column: number; file?: string }
type Locate = (node: SyntaxNode) => Place | undefined

/** Parsing takes about a second for each two of these megabytes. */
const maxSourceLength = 6 * 1024 * 1024
/** What esbuild, Bun and Rolldown write before each file of a bundle. */
const bundledFile = /^\/\/(?:#region)? (\S+\.(?:[cm]?[jt]sx?|json))$/gm
const compilerHelper = /^(?:__[a-z]|_interop|_getRequireWildcard)/
const runsNothing = /^(?:Block|Empty)Statement$/

/** The stretches of a script that its bundler does not mark as a dependency's. */
function ownStretches(source: string): { start: number; end: number }[] {
  const marks = [...source.matchAll(bundledFile)]
  if (!marks.some(([, file]) => file!.includes('node_modules/'))) return [{ start: 0, end: source.length }]
  return marks.flatMap(({ 1: file, index }, at) =>
    file!.includes('node_modules/') ? [] : { start: index, end: marks[at + 1]?.index ?? source.length },
  )
}

function locator(map: { json: string; file: string } | undefined): Locate {
  const payload = map && parseJson(map.json)
  if (!map || !isObject(payload) || typeof payload.mappings !== 'string') return ({ loc }) => loc.start
  const entries = new SourceMap(payload as unknown as ConstructorParameters<typeof SourceMap>[0])
  const folder = resolve(dirname(map.file), String(payload.sourceRoot ?? ''))
  const files = new Map<string, string>()
  return ({ loc: { start } }) => {
    const entry = entries.findEntry(start.line - 1, start.column)
    if (!('originalSource' in entry) || !entry.originalSource || entry.generatedLine !== start.line - 1)
      return undefined
    const { originalSource: source, originalLine, originalColumn } = entry
    if (!files.has(source))
      files.set(source, resolve(folder, source.replace(/^file:\/\/|^webpack:\/\/[^/]*\//, '')))
    // tsx names the file itself, by its whole path.
    const isDependency = source.includes('node_modules/') && files.get(source) !== map.file
    return isDependency
      ? undefined
      : { file: files.get(source), line: originalLine + 1, column: originalColumn }
  }
}

function operandsOf(node: SyntaxNode): SyntaxNode[] {
  if (node.type !== 'LogicalExpression') return [node]
  return [...operandsOf(node.left as SyntaxNode), ...operandsOf(node.right as SyntaxNode)]
}

/** Finds the lines and branches that Istanbul would, and where V8's counts tell of each. */
class Outliner {
  readonly outline: Outline<OffsetProbe> = { probes: [], decisions: [] }
  readonly #definitions = new Map<string, SyntaxNode>()
  readonly #locate: Locate
  #routine: number | undefined

  constructor(locate: Locate) {
    this.#locate = locate
  }

  visit(node: SyntaxNode, line?: OffsetProbe): void {
    const member = (name: string): SyntaxNode => node[name] as SyntaxNode
    if (node.type === 'ImportDeclaration' || compilerHelper.test(String(member('id')?.name))) return
    if (
      node.type === 'VariableDeclaration' ||
      (node.type.endsWith('Statement') && !runsNothing.test(node.type))
    )
      line = this.#addLine(node)
    const constant = constantOf(node)
    if (line && constant !== undefined) (line.constants ??= []).push(constant)
    let children = childrenOf(node)
    const outer = this.#routine
    if (/Function|Method$/.test(node.type)) this.#routine = node.start
    switch (node.type) {
      case 'VariableDeclarator':
        if (node.init && member('id').name) this.#definitions.set(member('id').name as string, member('init'))
        break
      case 'ArrowFunctionExpression':
        if (!/^BlockStatement$|Function/.test(member('body').type)) line = this.#addLine(member('body'))
        break
      case 'IfStatement': {
        const at = member('consequent').start
        const otherwise = node.alternate ? { at: member('alternate').start } : { at: node.start, unless: at }
        this.#addDecision(node, [member('test')], [{ at }, otherwise])
        break
      }
      case 'ConditionalExpression':
        // One character early, since an operand that is a function has a count of its own.
        this.#addDecision(
          node,
          [member('test')],
          [{ at: member('consequent').start - 1 }, { at: member('alternate').start - 1 }],
        )
        break
      case 'SwitchStatement': {
        const cases = node.cases as SyntaxNode[]
        const tests = cases.flatMap(({ test }) => (test as SyntaxNode | null) ?? [])
        this.#addDecision(
          node,
          [member('discriminant'), ...tests],
          cases.map(({ start }) => ({ at: start })),
        )
        break
      }
      case 'LogicalExpression': {
        children = operandsOf(node)
        const offsets = children.map(({ start }, index) => start - Math.min(index, 1))
        const shortCircuits = offsets
          .slice(1)
          .map((unless, index) => ({ at: offsets[index]!, unless, uncounted: true as const }))
        this.#addDecision(node, [node], [...offsets.map((at) => ({ at })), ...shortCircuits])
      }
    }
    for (const child of children) this.visit(child, line)
    this.#routine = outer
  }

  #addLine(node: SyntaxNode): OffsetProbe | undefined {
    const place = this.#locate(node)
    const probe = place && { file: place.file, line: place.line, at: node.start, routine: this.#routine }
    if (probe) this.outline.probes.push(probe)
    return probe
  }

  #addDecision(node: SyntaxNode, tests: SyntaxNode[], branches: Omit<OffsetProbe, 'line'>[]): void {
    const place = this.#locate(node)
    if (!place) return
    const { file, line, column } = place
    const decision =
      this.outline.decisions.push({ file, line, column, ...cluesIn(tests, this.#definitions) }) - 1
    for (const branch of branches)
      this.outline.probes.push({ ...branch, file, line, decision, routine: this.#routine })
  }
}

/** Empty for what cannot be parsed, or is too large. */
export function outlineJavaScript(
  source: string,
  map?: { json: string; file: string },
): Outline<OffsetProbe> {
  const { parse } = createRequire(import.meta.url)('@babel/parser') as typeof Babel
  const stretches = ownStretches(source)
  if (stretches.reduce((sum, { start, end }) => sum + end - start, 0) > maxSourceLength)
    return { probes: [], decisions: [] }
  const outliner = new Outliner(locator(map))
  let [startLine, counted] = [1, 0]
  for (const { start, end } of stretches) {
    startLine += source.slice(counted, start).split('\n').length - 1
    counted = start
    try {
      const { program } = parse(source.slice(start, end), {
        sourceType: 'unambiguous',
        errorRecovery: true,
        allowAwaitOutsideFunction: true,
        attachComment: false,
        startIndex: start,
        startLine,
        startColumn: 0,
      })
      outliner.visit(program as unknown as SyntaxNode)
    } catch {
      // Syntax that is newer than the parser, or nesting past the stack: that stretch is not measured.
    }
  }
  return outliner.outline
}

/** Turns V8's ranges into the indexes of the probes that ran. */
export function rangeReader(probes: readonly OffsetProbe[]): (ranges: readonly number[]) => number[] {
  const offsets = Uint32Array.from(new Set(probes.flatMap(({ at, unless }) => [at, unless ?? at]))).sort()
  const firstFrom = (offset: number): number => {
    let [low, high] = [0, offsets.length]
    while (low < high) {
      const middle = (low + high) >>> 1
      if (offsets[middle]! < offset) low = middle + 1
      else high = middle
    }
    return low
  }
  const slots = probes.map(
    ({ at, unless }) => [firstFrom(at), unless === undefined ? offsets.length : firstFrom(unless)] as const,
  )
  const counts = new Float64Array(offsets.length + 1)
  return (ranges) => {
    counts.fill(0)
    for (let at = 0; at < ranges.length; at += 3)
      counts.fill(ranges[at + 2]!, firstFrom(ranges[at]!), firstFrom(ranges[at + 1]!))
    const ran: number[] = []
    slots.forEach(([at, unless], index) => counts[at]! > counts[unless]! && ran.push(index))
    return ran
  }
}
