import { createHash } from 'node:crypto'
import type { JsonObject } from '../../../../harness/core/json.ts'
import { choicesOf } from '../../../../harness/schema/reading/keywords.ts'
import { nameIn, objectWith, referenceTo } from '../surface.ts'
import { type Declaration, type FoundType, type Modules, nameOf, type Scope } from './modules.ts'
import { applyUtility, memberOf } from './utilities.ts'

type DeclarationOf<Type extends Declaration['type']> = Extract<Declaration, { type: Type }>
type TypeNode = DeclarationOf<'TSTypeAliasDeclaration'>['typeAnnotation']
type ReferenceNode = Extract<TypeNode, { type: 'TSTypeReference' | 'TSExpressionWithTypeArguments' }>
type MemberNode = DeclarationOf<'TSInterfaceDeclaration' | 'ClassDeclaration'>['body']['body'][number]
type AnnotationNode = Extract<MemberNode, { type: 'ClassProperty' }>['typeAnnotation']
type Literal = DeclarationOf<'TSEnumDeclaration'>['members'][number]['initializer']

/** Where a type is written, and what the type parameters stand for there. */
interface TypeContext {
  scope: Scope
  parameters: Map<string, JsonObject>
}

const plainTypes: Partial<Record<TypeNode['type'], string>> = {
  TSStringKeyword: 'string',
  TSTemplateLiteralType: 'string',
  TSNumberKeyword: 'number',
  TSBooleanKeyword: 'boolean',
  TSNullKeyword: 'null',
  TSObjectKeyword: 'object',
  TSMappedType: 'object',
  TSTupleType: 'array',
}

/**
 * TypeScript declarations as JSON Schema. A named type becomes a reference, converted when first expanded. A
 * function becomes `{ takes }`, with its first parameter. What has no counterpart, such as a conditional type,
 * allows any value.
 */
export class Converter {
  readonly #modules: Modules
  readonly #names = new Map<Declaration, string>()
  readonly #definitions = new Map<string, JsonObject | (() => JsonObject)>()

  constructor(modules: Modules) {
    this.#modules = modules
  }

  named(scope: Scope, names: string[], args: JsonObject[] = []): JsonObject {
    const found = this.#modules.find(scope, names)
    if (!found) return applyUtility(names.join('.'), args, this.expand)
    if (found.declaration.type === 'TSEnumDeclaration' && found.member)
      return enumOf(found.declaration, found.member)
    const suffix =
      args.length > 0 ? `-${createHash('sha256').update(JSON.stringify(args)).digest('hex').slice(0, 8)}` : ''
    const name = this.#uniqueName(found.declaration) + suffix
    if (!this.#definitions.has(name)) this.#definitions.set(name, () => this.#declared(found, args))
    return referenceTo(name)
  }

  expand = (schema: JsonObject): JsonObject => {
    if (typeof schema.$ref !== 'string') return schema
    const name = nameIn(schema.$ref)
    const definition = this.#definitions.get(name)!
    if (typeof definition !== 'function') return definition
    // A type that needs its own members in order to be defined sees none.
    this.#definitions.set(name, {})
    const expanded = this.expand(definition())
    this.#definitions.set(name, expanded)
    return expanded
  }

  /** Two files may declare the same name. */
  #uniqueName(declaration: Declaration): string {
    if (!this.#names.has(declaration)) {
      const taken = new Set(this.#names.values())
      let name = declaration.id!.name
      for (let count = 2; taken.has(name); count++) name = `${declaration.id!.name}.${count}`
      this.#names.set(declaration, name)
    }
    return this.#names.get(declaration)!
  }

  #declared({ declaration, scope }: FoundType, args: JsonObject[]): JsonObject {
    if (declaration.type === 'TSEnumDeclaration') return enumOf(declaration)
    const context: TypeContext = { scope, parameters: new Map() }
    if (declaration.typeParameters?.type === 'TSTypeParameterDeclaration')
      for (const [at, parameter] of declaration.typeParameters.params.entries())
        context.parameters.set(
          parameter.name,
          args[at] ?? this.#type(parameter.default ?? parameter.constraint, context),
        )
    if (declaration.type === 'TSTypeAliasDeclaration') return this.#type(declaration.typeAnnotation, context)
    const own = this.#members(declaration.body.body, context)
    const bases = declaration.type === 'TSInterfaceDeclaration' ? (declaration.extends ?? []) : []
    return bases.length > 0 ? { allOf: [...bases.map((base) => this.#reference(base, context)), own] } : own
  }

  #type(node: TypeNode | null | undefined, context: TypeContext): JsonObject {
    switch (node?.type) {
      case 'TSTypeReference':
        return this.#reference(node, context)
      case 'TSTypeLiteral':
        return this.#members(node.members, context)
      case 'TSLiteralType':
        return literalOf(node.literal)
      case 'TSArrayType':
        return { type: 'array', items: this.#type(node.elementType, context) }
      case 'TSUnionType':
        return unionOf(
          node.types.filter((part) => !isUndefined(part)).map((part) => this.#type(part, context)),
        )
      case 'TSIntersectionType':
        return { allOf: node.types.map((part) => this.#type(part, context)) }
      case 'TSParenthesizedType':
        return this.#type(node.typeAnnotation, context)
      case 'TSTypeOperator':
        return node.operator === 'readonly' ? this.#type(node.typeAnnotation, context) : {}
      case 'TSIndexedAccessType':
        return memberOf(
          this.#type(node.objectType, context),
          this.#type(node.indexType, context),
          this.expand,
        )
      case 'TSFunctionType':
        return { takes: this.#annotation(node.parameters[0]?.typeAnnotation, context) }
      default:
        return node && plainTypes[node.type] ? { type: plainTypes[node.type] } : {}
    }
  }

  #annotation(node: AnnotationNode, context: TypeContext): JsonObject {
    return node?.type === 'TSTypeAnnotation' ? this.#type(node.typeAnnotation, context) : {}
  }

  #reference(node: ReferenceNode, context: TypeContext): JsonObject {
    const names: string[] = []
    let part = node.type === 'TSTypeReference' ? node.typeName : node.expression
    for (; part.type === 'TSQualifiedName'; part = part.left) names.unshift(part.right.name)
    const args = node.typeParameters?.params.map((argument) => this.#type(argument, context))
    return context.parameters.get(part.name) ?? this.named(context.scope, [part.name, ...names], args)
  }

  #members(nodes: MemberNode[], context: TypeContext): JsonObject {
    const properties = nodes.filter(
      (node) => node.type === 'TSPropertySignature' || node.type === 'ClassProperty',
    )
    const index = nodes.find((node) => node.type === 'TSIndexSignature')
    return objectWith(
      properties
        .filter(({ computed }) => !computed)
        .map(({ key, optional, typeAnnotation, leadingComments }) => {
          const isDeprecated = leadingComments?.at(-1)?.value.includes('@deprecated')
          const schema = {
            ...this.#annotation(typeAnnotation, context),
            ...(isDeprecated && { deprecated: true }),
          }
          const mayBeUndefined =
            typeAnnotation?.type === 'TSTypeAnnotation' && isOptional(typeAnnotation.typeAnnotation)
          return [nameOf(key as Parameters<typeof nameOf>[0]), schema, !optional && !mayBeUndefined]
        }),
      index && this.#annotation(index.typeAnnotation, context),
    )
  }
}

const isUndefined = (node: TypeNode): boolean => node.type === 'TSUndefinedKeyword'
const isOptional = (node: TypeNode): boolean =>
  (node.type === 'TSUnionType' ? node.types : [node]).some(isUndefined)

function unionOf(parts: JsonObject[]): JsonObject {
  const choices = parts.map(choicesOf)
  if (choices.every((values) => values !== undefined)) return { enum: [...new Set(choices.flat())] }
  return parts.length === 1 ? parts[0]! : { anyOf: parts }
}

function literalOf(node: Literal): JsonObject {
  if (node?.type === 'StringLiteral' || node?.type === 'NumericLiteral' || node?.type === 'BooleanLiteral')
    return { const: node.value }
  if (node?.type === 'UnaryExpression' && node.argument.type === 'NumericLiteral')
    return { const: -node.argument.value }
  return node?.type === 'TemplateLiteral' ? { type: 'string' } : {}
}

function enumOf({ id, members }: DeclarationOf<'TSEnumDeclaration'>, only?: string): JsonObject {
  // A field of flags holds any sum of them.
  if (only === undefined && /(Flags|Bits)$/.test(id.name)) return { type: 'number' }
  const picked = members.filter((member) => only === undefined || nameOf(member.id) === only)
  return picked.length > 0 ? unionOf(picked.map(({ initializer }) => literalOf(initializer))) : {}
}
