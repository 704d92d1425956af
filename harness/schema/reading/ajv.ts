import { Ajv, type Options } from 'ajv'
import { fullFormats } from 'ajv-formats/dist/formats.js'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { preview } from '../../evidence/text.ts'
import type { Dialect } from './dialect.ts'
import { compilePattern } from './patterns.ts'

const options: Options = {
  strict: false,
  logger: false,
  verbose: true,
  validateSchema: false,
  ownProperties: true,
  // Optimising halves the speed of compiling, and most schemas are used a few hundred times.
  code: { optimize: false, regExp: Object.assign((source: string) => compilePattern(source), { code: '' }) },
}

const formats = {
  ...fullFormats,
  // zod and pydantic write a time of day without an offset.
  time: fullFormats['iso-time'],
  // ajv's own expression for `url` backtracks.
  url: (text: string) => URL.canParse(text),
}

function create(dialect: Dialect, extra: Options): Ajv {
  return new (dialect === 'draft-07' ? Ajv : Ajv2020)({ ...options, ...extra })
}

export function createAjv(dialect: Dialect): Ajv {
  return create(dialect, { allErrors: true, messages: false, multipleOfPrecision: 9, formats })
}

const checkers: Partial<Record<Dialect, Ajv>> = {}

/** How a schema breaks its dialect's meta-schema, if it does. */
export function metaSchemaFault(schema: object | boolean, dialect: Dialect): string | undefined {
  // A value listed twice does no harm here, and looking for one is quadratic in the length of an enum.
  const checker = (checkers[dialect] ??= create(dialect, { validateFormats: false }).removeKeyword(
    'uniqueItems',
  ))
  if (checker.validateSchema(schema)) return undefined
  const [error] = checker.errors!.toSorted(
    (one, other) => other.instancePath.length - one.instancePath.length,
  )
  const { instancePath, message, params, data } = error!
  const demand = params.allowedValues ? `must be one of ${params.allowedValues.join(', ')}` : message
  return `${instancePath || 'the schema'} ${demand}, but is ${preview(data)}`
}
