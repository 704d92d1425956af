// The programs that a project's manifests name. Nothing is run here.
import { existsSync, statSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { findPython } from '../../adapters/python/interpreter.ts'
import { isObject } from '../../core/json.ts'
import { objectIn, textOf, type Candidate } from './candidate.ts'
import { waysToServe, type Program } from './transports.ts'

const maxFollowed = 200
/** A project's other programs may do anything, so only one that shows this is started. */
const speaksMcp =
  /@modelcontextprotocol\/|\bfastmcp\b|mcp-framework|^\s*(?:from|import) mcp\b|tools\/list|\/(?:mcp-go|go-mcp|mcp-golang)\b|modelcontextprotocol\/go-sdk/m

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile()

const namesServer = /mcp(?:[-_]server)?$|^mcp[-_]server[-_][a-z]+$/i

/** The code of these files, and of the project's others that they import. */
function codeFrom(start: readonly string[], importsOf: (file: string, text: string) => string[]): string {
  const files = new Set(start)
  let code = ''
  for (const file of files) {
    const text = textOf(file)
    code += `${text}\n`
    if (files.size < maxFollowed) for (const next of importsOf(file, text)) files.add(next)
  }
  return code
}

function scriptAt(path: string): string | undefined {
  const endings = ['.ts', '.mts', '.js', '.mjs', '.cjs', '/index.ts', '/index.js']
  return [path, ...endings.map((ending) => path.replace(/\.[cm]?js$/, '') + ending)].find(isFile)
}

const scriptImports = (file: string, text: string): string[] =>
  [...text.matchAll(/(?:from|import|require)\s*\(?\s*['"](\.[^'"]*)/g)].flatMap(
    ([, path]) => scriptAt(join(dirname(file), path!)) ?? [],
  )

function sourceOfBuilt(folder: string, path: string): string | undefined {
  const inside = path.replace(/^(?:\.\/)?(?:dist|build|lib|out|bin)\/(?:(?:esm|cjs)\/)?/, '')
  return ['src', '.'].map((top) => scriptAt(join(folder, top, inside))).find(Boolean)
}

/** `jiti` comes with skillgate. */
export function commandOfScript(file: string): string[] {
  return [/\.[cm]?ts$/.test(file) ? 'jiti' : 'node', file]
}

function nodePrograms(root: string, folder: string): Candidate[] {
  const { name, bin, scripts, dependencies } = objectIn(textOf(join(folder, 'package.json')))
  const started = ['start', 'dev'].map((script) => {
    const line = String(isObject(scripts) && scripts[script])
    return ['', /[\w./-]+\.[cm]?[jt]s\b/.exec(line)?.[0]] as const
  })
  const bins = [...(isObject(bin) ? Object.entries(bin) : [[String(name), bin] as const]), ...started]
  const canBuild = isObject(scripts) && 'build' in scripts
  const lacksPackages = dependencies && ![folder, root].some((top) => existsSync(join(top, 'node_modules')))
  const build = ['npm', ...(folder === root ? [] : ['--prefix', relative(root, folder)]), 'run', 'build']
  return bins.flatMap(([program, path]): Candidate[] => {
    if (typeof path !== 'string') return []
    const [built, source] = [join(folder, path), sourceOfBuilt(folder, path)]
    const files = [...new Set([built, source ?? built])].filter(isFile)
    const code = codeFrom(files, scriptImports)
    if (!namesServer.test(program) && !speaksMcp.test(code)) return []
    const unbuilt = canBuild && !isFile(built) ? 'Build it first.' : undefined
    const advice = lacksPackages ? 'Install its packages first.' : unbuilt
    return (files.length > 0 ? files : [built]).flatMap((file) => {
      const target = { command: commandOfScript(relative(root, file)) }
      const settings = canBuild && file === built && source !== built ? { regression: { build } } : {}
      return waysToServe({ target, settings, folder, advice }, code)
    })
  })
}

/** It runs from the source tree at `top`, so that the project need not be installed. */
function pythonProgram(root: string, folder: string, top: string, words: string[]): Program {
  const python = findPython(undefined, root, folder)
  return {
    // A project's own environment is named from its root, so that the config holds on another machine.
    target: { command: [python.startsWith(`${root}/`) ? relative(root, python) : 'python3', ...words] },
    env: top === root ? {} : { PYTHONPATH: relative(root, top) },
    folder,
    advice: 'Its dependencies must be installed, in .venv or the active environment.',
  }
}

/** `[project.scripts]`, or Poetry's table of them. */
function scriptsIn(toml: string): { program: string; module: string; member: string }[] {
  const tables = toml.matchAll(
    /^\[(?:project|tool\.poetry)\.scripts\].*\n((?:(?!\[).*\n?)*)|^scripts *= *\{(.*)/gm,
  )
  const entry = /(?:^|,)\s*["']?([\w.-]+)["']? *= *["']([\w.]+) *: *([\w.]+)/gm
  return [...tables].flatMap(([, lines, inline]) =>
    Array.from((lines ?? inline ?? '').matchAll(entry), ([, program, module, member]) => ({
      program: program!,
      module: module!,
      member: member!,
    })),
  )
}

function moduleFiles(top: string, module: string): string[] {
  const path = join(top, ...module.split('.'))
  return [`${path}.py`, join(path, '__init__.py')].filter(isFile)
}

function pythonImports(top: string, file: string, text: string): string[] {
  const statements = text.matchAll(/^\s*(?:from (\.*)([\w.]*) import \(?\s*([\w, ]+)|import ([\w.]+))/gm)
  return [...statements].flatMap(([, dots = '', from, names = '', plain]) => {
    const base = dots ? join(file, '../'.repeat(dots.length)) : top
    const module = plain ?? from ?? ''
    const members = names.split(',').map((member) => `${module}.${member.trim().split(' ')[0]}`)
    return [module, ...members].flatMap((one) => moduleFiles(base, one))
  })
}

function pythonPrograms(root: string, folder: string): Candidate[] {
  return scriptsIn(textOf(join(folder, 'pyproject.toml'))).flatMap(({ program, module, member }) => {
    const top = [folder, join(folder, 'src')].find((path) => moduleFiles(path, module).length > 0)
    if (!top) return []
    const code = codeFrom(moduleFiles(top, module), (file, text) => pythonImports(top, file, text))
    if (!namesServer.test(program) && !speaksMcp.test(code)) return []
    const call = `from ${module} import ${member.split('.')[0]}; ${member}()`
    return waysToServe(pythonProgram(root, folder, top, ['-c', call]), code)
  })
}

const topOf = (folder: string): string =>
  isFile(join(folder, '__init__.py')) ? topOf(dirname(folder)) : folder

/** Python servers that no manifest names, by the names that their entry points usually have. */
export function findPythonMains(root: string, files: readonly string[]): Candidate[] {
  const mains = files.filter((file) => /\/(?:__main__|main|app|\w*server|\w*mcp)\.py$/.test(file))
  return mains.flatMap((file) => {
    if (!`${file}\n${textOf(file)}`.includes('__main__')) return []
    const codeUnder = (top: string): string => codeFrom([file], (one, text) => pythonImports(top, one, text))
    const top = [topOf(dirname(file)), join(root, 'src')].find(
      (path) => file.startsWith(`${path}/`) && /\b(?:FastMCP|MCPServer|mcp\.server)\b/.test(codeUnder(path)),
    )
    if (!top) return []
    const module = relative(top, file)
      .replace(/(?:\/__main__)?\.py$/, '')
      .replaceAll('/', '.')
    const words = top === dirname(file) ? [relative(root, file)] : ['-m', module]
    return waysToServe(pythonProgram(root, root, top, words), codeUnder(top))
  })
}

function goPrograms(root: string, folder: string, files: readonly string[]): Candidate[] {
  const module = /^module\s+"?([^\s"]+)/m.exec(textOf(join(folder, 'go.mod')))?.[1]
  const sources = files.filter((file) => file.endsWith('.go') && file.startsWith(`${folder}/`))
  const packageAt = (path: string): string[] => sources.filter((file) => dirname(file) === path)
  const importsOf = (_: string, text: string): string[] =>
    [...text.matchAll(/"([^"\n]+)"/g)].flatMap(([, path]) =>
      `${path}/`.startsWith(`${module}/`) ? packageAt(join(folder, path!.slice(module?.length))) : [],
    )
  const mains = sources.filter((file) => /^package main\b[^]*^func main\(/m.test(textOf(file)))
  const within = folder === root ? [] : ['-C', relative(root, folder)]
  return [...new Set(mains.map((file) => dirname(file)))]
    .map((path) => ({ path, code: codeFrom(packageAt(path), importsOf) }))
    .filter(({ code }) => speaksMcp.test(code))
    .sort(
      (one, other) =>
        Number(namesServer.test(basename(other.path))) - Number(namesServer.test(basename(one.path))),
    )
    .flatMap(({ path, code }) => {
      const command = ['go', ...within, 'run', path === folder ? '.' : `./${relative(folder, path)}`]
      const advice = 'Its modules must be there: "go build ./..." fetches them.'
      // The first start compiles it.
      return waysToServe({ target: { command }, settings: { startTimeout: '3m' }, folder, advice }, code)
    })
}

const readers: Record<string, typeof goPrograms> = {
  'package.json': nodePrograms,
  'pyproject.toml': pythonPrograms,
  'go.mod': goPrograms,
}

/** The MCP servers among a project's programs, those of its top folder first. */
export function findPrograms(root: string, files: readonly string[]): Candidate[] {
  return files.flatMap((file) =>
    Object.hasOwn(readers, basename(file)) ? readers[basename(file)]!(root, dirname(file), files) : [],
  )
}
