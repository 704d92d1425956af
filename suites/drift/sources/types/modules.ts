import { posix } from 'node:path'
import { parse } from '@babel/parser'
import { GateError, messageOf } from '../../../../harness/core/errors.ts'

type Statement = ReturnType<typeof parse>['program']['body'][number]

export type Declaration = Extract<
  Statement,
  { type: 'TSInterfaceDeclaration' | 'TSTypeAliasDeclaration' | 'TSEnumDeclaration' | 'ClassDeclaration' }
>

/** The type names of one file or namespace. */
export interface Scope {
  file: string
  parent?: Scope
  declarations: Map<string, Declaration>
  namespaces: Map<string, Scope>
  /** Imported and re-exported names. An empty `name` is a whole module. */
  links: Map<string, { from?: string; name: string[] }>
  /** The modules of `export *`. */
  stars: string[]
  exported: string[]
}

export interface FoundType {
  declaration: Declaration
  scope: Scope
  /** Set for `Enum.Member`. */
  member?: string
}

export function nameOf(node: { type: string; name?: string; value?: unknown }): string {
  return node.name ?? String(node.value)
}

/** The declaration files of one package, parsed when first needed. Other packages are not followed. */
export class Modules {
  readonly #files: Map<string, string>
  readonly #scopes = new Map<string, Scope>()

  constructor(files: Map<string, string>) {
    this.#files = files
  }

  open(path: string): Scope | undefined {
    const stem = path.replace(/(\.d)?\.[cm]?[jt]s$/, '')
    const file = [stem, posix.join(stem, 'index')]
      .flatMap((start) => ['.d.ts', '.d.mts', '.d.cts'].map((extension) => start + extension))
      .find((candidate) => this.#files.has(candidate))
    if (file === undefined) return undefined
    if (!this.#scopes.has(file))
      this.#scopes.set(file, scopeOf(statementsIn(file, this.#files.get(file)!), file))
    return this.#scopes.get(file)
  }

  /** The types that a module exports. */
  namesIn(entry: Scope): string[] {
    const scopes = new Set([entry])
    for (const scope of scopes) for (const inner of this.#starred(scope)) scopes.add(inner)
    return [...new Set([...scopes].flatMap(({ exported }) => exported))].filter((name) =>
      this.find(entry, [name]),
    )
  }

  find(scope: Scope | undefined, names: string[], tried = new Map<Scope, string>()): FoundType | undefined {
    const [first = '', ...rest] = names
    if (!scope || tried.get(scope) === names.join('.')) return undefined
    tried.set(scope, names.join('.'))
    const declaration = scope.declarations.get(first)
    if (declaration && (rest.length === 0 || declaration.type === 'TSEnumDeclaration'))
      return { declaration, scope, member: rest[0] }
    const ways: [Scope | undefined, string[]][] = []
    if (rest.length > 0) ways.push([scope.namespaces.get(first), rest])
    const link = scope.links.get(first)
    if (link)
      ways.push([link.from === undefined ? scope : this.#imported(scope, link.from), [...link.name, ...rest]])
    for (const other of [...this.#starred(scope), scope.parent]) ways.push([other, names])
    for (const [next, nextNames] of ways) {
      const found = this.find(next, nextNames, tried)
      if (found) return found
    }
    return undefined
  }

  #starred(scope: Scope): Scope[] {
    return scope.stars.flatMap((from) => this.#imported(scope, from) ?? [])
  }

  #imported({ file }: Scope, from: string): Scope | undefined {
    return from.startsWith('.') ? this.open(posix.join(posix.dirname(file), from)) : undefined
  }
}

function statementsIn(file: string, text: string): Statement[] {
  try {
    return parse(text, {
      sourceType: 'module',
      errorRecovery: true,
      plugins: [['typescript', { dts: true }]],
    }).program.body
  } catch (error) {
    throw new GateError(`Its ${file} cannot be parsed: ${messageOf(error)}`)
  }
}

function scopeOf(statements: Statement[], file: string, parent?: Scope): Scope {
  const scope: Scope = {
    file,
    parent,
    declarations: new Map(),
    namespaces: new Map(),
    links: new Map(),
    stars: [],
    exported: [],
  }
  for (const statement of statements) record(statement, scope)
  return scope
}

function record(statement: Statement, scope: Scope): void {
  switch (statement.type) {
    case 'ImportDeclaration':
      for (const specifier of statement.specifiers) {
        const name = specifier.type === 'ImportSpecifier' ? [nameOf(specifier.imported)] : []
        scope.links.set(specifier.local.name, { from: statement.source.value, name })
      }
      return
    case 'ExportAllDeclaration':
      return void scope.stars.push(statement.source.value)
    case 'ExportNamedDeclaration':
      for (const specifier of statement.specifiers) {
        const exported = nameOf(specifier.exported)
        const name = specifier.type === 'ExportSpecifier' ? [specifier.local.name] : []
        if (statement.source || name[0] !== exported)
          scope.links.set(exported, { from: statement.source?.value, name })
        scope.exported.push(exported)
      }
      if (!statement.declaration) return
      if ('id' in statement.declaration && statement.declaration.id)
        scope.exported.push(nameOf(statement.declaration.id))
      return record(statement.declaration, scope)
    case 'TSModuleDeclaration':
      if (statement.body?.type === 'TSModuleBlock')
        scope.namespaces.set(nameOf(statement.id), scopeOf(statement.body.body, scope.file, scope))
      return
    case 'TSInterfaceDeclaration':
    case 'TSTypeAliasDeclaration':
    case 'TSEnumDeclaration':
    case 'ClassDeclaration':
      if (statement.id) scope.declarations.set(statement.id.name, statement)
  }
}
