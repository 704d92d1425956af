import { isDeepStrictEqual } from 'node:util'
import type { Violation, OutboundRequest } from '../../../harness/core/instruments.ts'
import { forEachLeaf, isObject, valueAt } from '../../../harness/core/json.ts'
import { plainName } from '../names.ts'
import type { Survey } from '../survey.ts'
import { report, shortLine, type Trial } from '../trial.ts'

/** Whether the violation lies in what the caller gave or left out, which the skill only passed on. */
function isPassedOn({ place, value }: Violation, { args }: Trial, { subject }: Survey): boolean {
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
  const field = subject.inputs.fields.find((one) => plainName(one.name) === name)
  return (
    isWithinArgument ||
    (field ? valueAt(args, field.path) === undefined : name === '' && Object.keys(args).length === 0)
  )
}

function checkRequest(survey: Survey, trial: Trial, request: OutboundRequest): void {
  const { context } = survey.subject
  const { operation } = request
  if (!operation) return
  // A later request is built from the mock's own data.
  const isFirst = request === trial.requests[0]
  if (!operation.name)
    return report(context, trial, {
      code: 'request-breaks-openapi',
      place: 'operation',
      // A description may leave endpoints out.
      isSure: isFirst && operation.nearest !== undefined,
      message: `The OpenAPI file has no ${shortLine(request)}.${operation.nearest ? ` It has ${operation.nearest}.` : ''}`,
    })
  for (const violation of operation.violations) {
    const isCallers = isPassedOn(violation, trial, survey)
    report(context, trial, {
      code: 'request-breaks-openapi',
      place: violation.place,
      isSure: !isCallers && (isFirst || violation.value === undefined),
      message: `In ${operation.name}, ${violation.place} ${violation.problem}${isCallers ? ", and the skill's schema does not say so" : ''}.`,
    })
  }
}

/** An upstream ignores a parameter that it does not know. */
function checkNames({ subject, routes }: Survey): void {
  for (const { field, landing } of routes) {
    const [leaf, ...more] = landing?.leaves ?? []
    const operation = leaf && landing!.variation.requests[leaf.at]!.operation
    if (!leaf || more.length > 0 || !operation?.name || !/^(?:query|body)\./.test(leaf.place)) continue
    const sent = leaf.place.slice(leaf.part.length + 1)
    const isTaken = operation.takes.some(
      (name) => sent === name || sent.startsWith(`${name}.`) || sent.startsWith(`${name}[`),
    )
    if (isTaken || (leaf.part === 'body' && operation.takes.length === 0)) continue
    const meant = operation.takes.find((name) =>
      [field.name, sent].some((one) => plainName(one) === plainName(name)),
    )
    report(subject.context, landing!.variation, {
      code: 'request-breaks-openapi',
      place: leaf.place,
      isSure: meant !== undefined,
      message: `${field.name} is sent as ${leaf.place}, which ${operation.name} does not list.${meant ? ` It takes ${meant}.` : ''}`,
    })
  }
}

export function checkOpenApi(survey: Survey): void {
  for (const trial of survey.subject.trials)
    for (const request of trial.requests) checkRequest(survey, trial, request)
  checkNames(survey)
}
