import { parseTemplate } from 'url-template'
import type { Call, ContentRequest, Outcome } from '../../harness/core/call.ts'
import { isObject, placeOf } from '../../harness/core/json.ts'
import { effectiveHints } from '../../harness/core/skill.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { parserOf, partsOfName } from './format.ts'

const limitKeywords =
  'minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems'.split(' ')

/** A prompt and a template of URIs take only text. */
function asTexts(args: unknown): Record<string, string> {
  const entries = Object.entries(isObject(args) ? args : {})
  return Object.fromEntries(
    entries.map(([name, value]) => [name, typeof value === 'string' ? value : JSON.stringify(value)]),
  )
}

function contentRequest(kind: string, subject: string, args: unknown): Omit<ContentRequest, 'kind'> {
  const texts = asTexts(args)
  if (kind === 'prompt') return { method: 'prompts/get', params: { name: subject, arguments: texts } }
  const uri = kind === 'resource' ? parseTemplate(subject).expand(texts) : texts.uri
  return uri === undefined ? { method: 'resources/list' } : { method: 'resources/read', params: { uri } }
}

/** What a host acts on and a call may never show. It reads alike in every SDK's way of writing a schema. */
function declarationOf({ library, inputs }: SuiteContext, name: string): Outcome {
  const skill = library.skill(name)
  if (!skill) return { kind: 'withheld', text: 'the library does not declare it' }
  const defaults = inputs(skill).fields.flatMap(({ path, schema }) =>
    (schema.default ?? undefined) === undefined ? [] : [[placeOf(path), schema.default]],
  )
  // Zod 4 states the range of a safe integer, where others say nothing.
  const limits = inputs(skill).fields.flatMap(({ path, schema }) =>
    limitKeywords.flatMap((keyword) =>
      Math.abs(Number(schema[keyword])) < Number.MAX_SAFE_INTEGER
        ? [[`${placeOf(path)} ${keyword}`, schema[keyword]]]
        : [],
    ),
  )
  const hints = effectiveHints(skill.declaredAnnotations ?? skill.annotations)
  const value = { ...hints, defaults: Object.fromEntries(defaults), limits: Object.fromEntries(limits) }
  return { kind: 'ok', text: JSON.stringify(value), value }
}

/** Asks the library what a step stands for: a call, or one of the things that are recorded as if they were calls. */
export async function ask(context: SuiteContext, call: Call): Promise<Outcome> {
  const { library } = context
  const [kind, subject = ''] = partsOfName(call.skill) ?? []
  if (kind === undefined) return library.call(call)
  if (kind === 'declaration') return declarationOf(context, subject)
  const parser = parserOf(call.skill)
  return library.send(
    parser
      ? { ...(call.args as { text: string; skill: string }), kind: parser }
      : { kind: 'content', ...contentRequest(kind, subject, call.args) },
  )
}
