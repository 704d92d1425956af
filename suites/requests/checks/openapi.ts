import { isDeepStrictEqual } from 'node:util'
import type { SpecViolation, OutboundRequest } from '../../../harness/core/instruments.ts'
import { forEachLeaf, isObject, valueAt } from '../../../harness/core/json.ts'
import { plainName } from '../names.ts'
import type { Analysis } from '../flows.ts'
import { report, shortLine, type Capture } from '../capture.ts'

/** Whether the violation lies in what the caller gave or left out, which the skill only passed on. */
function isPassedOn({ place, value }: SpecViolation, { args }: Capture, { prober }: Analysis): boolean {
  const [part, ...steps] = place.split(/\.|\[\]/).filter(Boolean)
  const holders: unknown[] = [args]
  forEachLeaf(args, (_, path) => holders.push(...path.map((_, at) => valueAt(args, path.slice(0, at + 1)))))
  // A path or query is text, whatever the argument was.
  const isGiven = (one: unknown): boolean =>
    isDeepStrictEqual(one, value) || (part !== 'body' && String(one) === String(value))
  if (value !== undefined) return holders.some(isGiven) || (isObject(value) && steps.length === 0)
  const name = plainName(steps.at(-1) ?? '')
  const isWithinArgument =
    steps.length > 1 && Object.keys(args).some((key) => plainName(key) === plainName(steps[0]!))
  const field = prober.inputs.fields.find((one) => plainName(one.name) === name)
  return (
    isWithinArgument ||
    (field ? valueAt(args, field.path) === undefined : name === '' && Object.keys(args).length === 0)
  )
}

function checkRequest(analysis: Analysis, capture: Capture, request: OutboundRequest): void {
  const { context } = analysis.prober
  const { operation } = request
  if (!operation) return
  // A later request is built from the mock's own data.
  const isFirst = request === capture.requests[0]
  if (!operation.name)
    return report(context, capture, {
      code: 'request-breaks-openapi',
      place: 'operation',
      // A description may leave endpoints out.
      isSure: isFirst && operation.nearest !== undefined,
      message: `The OpenAPI file has no ${shortLine(request)}.${operation.nearest ? ` It has ${operation.nearest}.` : ''}`,
    })
  for (const violation of operation.violations) {
    const isCallers = isPassedOn(violation, capture, analysis)
    report(context, capture, {
      code: 'request-breaks-openapi',
      place: violation.place,
      isSure: !isCallers && (isFirst || violation.value === undefined),
      message: `In ${operation.name}, ${violation.place} ${violation.problem}${isCallers ? ", and the skill's schema does not say so" : ''}.`,
    })
  }
}

/** An upstream ignores a parameter that it does not know. */
function checkNames({ prober, flows }: Analysis): void {
  for (const { field, sink } of flows) {
    const [leaf, ...more] = sink?.leaves ?? []
    const operation = leaf && sink!.variation.requests[leaf.at]!.operation
    if (field.types.includes('object')) continue
    if (!leaf || more.length > 0 || !operation?.name || !/^(?:query|body)\./.test(leaf.place)) continue
    const sent = leaf.place.slice(leaf.part.length + 1)
    const isTaken = operation.takes.some(
      (name) => sent === name || sent.startsWith(`${name}.`) || sent.startsWith(`${name}[`),
    )
    if (isTaken || (leaf.part === 'body' && operation.takes.length === 0)) continue
    const meant = operation.takes.find((name) =>
      [field.name, sent].some((one) => plainName(one) === plainName(name)),
    )
    report(prober.context, sink!.variation, {
      code: 'request-breaks-openapi',
      place: leaf.place,
      isSure: meant !== undefined,
      message: `${field.name} is sent as ${leaf.place}, which ${operation.name} does not list.${meant ? ` It takes ${meant}.` : ''}`,
    })
  }
}

export function checkOpenApi(analysis: Analysis): void {
  for (const capture of analysis.prober.captures)
    for (const request of capture.requests) checkRequest(analysis, capture, request)
  checkNames(analysis)
}
