import type { Field } from '../../../harness/core/inputs.ts'
import { forEachLeaf, isObject, placeOf, valueAt, withValueAt } from '../../../harness/core/json.ts'
import { mayWrite } from '../../../harness/core/skill.ts'
import { preview } from '../../../harness/evidence/text.ts'
import { holdsValue, isWrite } from '../../../harness/http/requests.ts'
import { looksReadOnly } from '../../../harness/inference/effects.ts'
import {
  namesLabel,
  namesOneLine,
  namesPageSize,
  namesProse,
  namesSearchTerm,
} from '../../../harness/lexicon/fields.ts'
import { describesExclusion, describesFilter, namesPage } from '../../../harness/lexicon/requests.ts'
import { isVerb, wordsOfName } from '../../../harness/lexicon/verbs.ts'
import { isEmptyResult, succeeded } from '../../../harness/oracle/classifier.ts'
import { dataOf } from '../../../harness/oracle/data.ts'
import { isPlaceOf, plainName, wordsIn } from '../names.ts'
import { isMarker, type Variation } from '../prober.ts'
import { choicesOf, type Flow, type Analysis } from '../flows.ts'
import { report, type SentLeaf, shortLine, slotOf } from '../capture.ts'

/** Why an argument belongs in the request, and whether that leaves no room for doubt. */
interface Reason {
  text: string
  isSure: boolean
}

/** What the answer's records hold under the field's name, and how many records its longest list has. */
function recordsIn({ outcome }: Variation, field: Field): { values: unknown[]; count: number } {
  const values: unknown[] = []
  let count = 0
  forEachLeaf(dataOf(outcome), (value, path) => {
    const index = path.find((step) => typeof step === 'number')
    if (index === undefined) return
    count = Math.max(count, index + 1)
    if (plainName(String(path.at(-1))) === plainName(field.name)) values.push(value)
  })
  return { values, count: Math.max(count, new Set(outcome.text.match(/Stand-in \d/g)).size) }
}

const nounsOf = ({ prober }: Analysis): string =>
  plainName(
    wordsOfName(prober.skill.name)
      .filter((word) => !isVerb(word))
      .join(' '),
  )

function reasonInWrite(flow: Flow, idle: Variation, analysis: Analysis): Reason | undefined {
  const { field } = flow
  const first = idle.requests.findIndex(isWrite)
  if (first < 0 || looksReadOnly(idle.skill) || idle.requests[first]!.method === 'DELETE') return undefined
  // What the skill was told before it wrote may have made it leave the argument out.
  const isUnled = first === 0 || !idle.isMadeUp
  const isStored = ({ sink }: Flow): boolean =>
    sink?.leaves.some(({ part, at }) => part === 'body' && isWrite(sink.variation.requests[at]!)) ?? false
  const sibling = analysis.others.find(
    (other) =>
      !looksReadOnly(other.prober.skill) &&
      nounsOf(other) === nounsOf(analysis) &&
      other.flows.some((one) => placeOf(one.field.path) === placeOf(field.path) && isStored(one)),
  )
  if (sibling) return { text: `${sibling.prober.skill.name} does send it`, isSure: isUnled }
  const isContent =
    /^(?:id|time|email|url)$/.test(field.role) ||
    (field.role === 'text' &&
      [namesProse, namesOneLine, namesLabel].some((words) => words.test(wordsIn(field))))
  const isSure =
    isUnled &&
    !field.types.includes('boolean') &&
    (isContent || (field.required && field.role !== 'text' && choicesOf(field).length === 0))
  return { text: 'the write lacks it', isSure }
}

function reasonInRead({ field, variations }: Flow, idle: Variation, { flows }: Analysis): Reason | undefined {
  const words = wordsIn(field)
  const prose = `${words} ${String(field.schema.description ?? '')}`
  const { values, count } = recordsIn(idle, field)
  if (namesPage.test(words)) {
    const isSoleWay = flows.every((other) => other.idle || !namesPage.test(wordsIn(other.field)))
    return { text: 'every page is the same', isSure: count > 0 && isSoleWay }
  }
  if (namesPageSize.test(words)) {
    const isExceeded = variations.some(({ value }) => Number(value) < count)
    return { text: 'it limits nothing', isSure: isExceeded }
  }
  if (describesExclusion.test(prose) || field.types.includes('boolean')) return undefined
  const isContradicted = values.length > 0 && variations.some(({ value }) => !values.includes(value))
  const isFilter = describesFilter.test(prose) || namesSearchTerm.test(words)
  if (!isFilter && !(isContradicted && !idle.isMadeUp)) return undefined
  // No record can match text that was made up a moment ago, nor each of several choices.
  const excludesSome = isMarker(idle.value) || choicesOf(field).length > 1
  return { text: 'it filters nothing', isSure: count > 0 && excludesSome && field.role !== 'time' }
}

/** What the request alone proves, whatever the answer was. */
function reasonInRequest({ field }: Flow, idle: Variation, { flows }: Analysis): string | undefined {
  const size = flows.find((other) => namesPageSize.test(wordsIn(other.field)) && other.sink)
  // A skill may page in one of two ways, by what kind of server it has.
  const pagesOtherwise = flows.some((other) => namesPage.test(wordsIn(other.field)) && !other.idle)
  if (size && namesPage.test(wordsIn(field)) && !pagesOtherwise && idle.from.requests.length === 1)
    return `the upstream is given ${size.field.name}, so every page is the first`
  if (!field.required || field.path.length > 1) return undefined
  const blank = idle.leaves.find(
    ({ at, part, value }) =>
      at === 0 && part === 'path' && /^(?:undefined|null|None|\$?\{\w+\})$/.test(String(value)),
  )
  if (blank) return `the path has ${preview(blank.value)}`
  const twice = flows.find(({ sink }) => {
    const copies = sink?.leaves.filter(({ at, value }) => at === 0 && value === sink.variation.value) ?? []
    const parts = copies.map(({ part }) => part).filter((part) => part === 'path' || part === 'query')
    return new Set(parts).size < parts.length
  })
  return twice && `the request has ${twice.field.name} twice`
}

/** The skill cannot be called without it, and another skill does send it. */
function reasonToRequire({ field }: Flow, idle: Variation, analysis: Analysis): Reason | undefined {
  if (!field.required || choicesOf(field).length > 0 || idle.from.requests.length > 1) return undefined
  const sibling = analysis.others.find((other) =>
    other.flows.some((one) => one.field.name === field.name && one.sink),
  )
  const isRelayed = idle.requests.some(isWrite) || recordsIn(idle, field).count > 0
  // Another id in the request may be all that the upstream needs.
  const hasRival = field.role === 'id' && analysis.flows.some((one) => one.field.role === 'id' && one.sink)
  return sibling && isRelayed && !hasRival
    ? { text: `${sibling.prober.skill.name} does send it`, isSure: true }
    : undefined
}

function reasonForId({ field }: Flow, idle: Variation, { flows }: Analysis): Reason | undefined {
  if (field.role !== 'id' || !field.required) return undefined
  const isSoleId = !flows.some((other) => other.field.role === 'id' && other.sink)
  return { text: 'it cannot tell the upstream which record is meant', isSure: isSoleId && !idle.isMadeUp }
}

function reasonFor(flow: Flow, idle: Variation, analysis: Analysis): Reason | undefined {
  const name = plainName(flow.field.name)
  const taker = idle.requests.find(({ operation }) => operation?.takes.some((one) => plainName(one) === name))
  if (taker) return { text: `${taker.operation!.name} takes it`, isSure: true }
  const inRequest = reasonInRequest(flow, idle, analysis)
  if (inRequest) return { text: inRequest, isSure: true }
  const reason =
    reasonToRequire(flow, idle, analysis) ??
    reasonInWrite(flow, idle, analysis) ??
    reasonInRead(flow, idle, analysis) ??
    reasonForId(flow, idle, analysis)
  // Text that has an effect and does not leave may choose among modes that were not all tried.
  const hasModes = analysis.flows.some(
    (other) =>
      !other.idle &&
      !other.sink &&
      other.field.role === 'text' &&
      other.variations.length > 0 &&
      !other.variations.some(({ outcome }) => succeeded(outcome)),
  )
  // A skill that failed may not have come as far as the argument, and of an open object it may take only known keys.
  const isProven = succeeded(idle.outcome) && !hasModes && !isObject(idle.value)
  return reason && { ...reason, isSure: reason.isSure && isProven }
}

/** Whether the skill may use the argument on an answer that it has not had, as one that does its own filtering would. */
function mayServeRealAnswers(own: Flow, idle: Variation, { flows }: Analysis, reason?: Reason): boolean {
  const worked = succeeded(idle.outcome)
  if (worked && !idle.isMadeUp) return false
  const others = flows.filter((flow) => flow !== own)
  const paging = flows.filter(({ field }) =>
    [namesPage, namesPageSize].some((words) => words.test(wordsIn(field))),
  )
  if (paging.length > 1 && paging.includes(own) && paging.every((flow) => flow.idle)) return true
  const isRelay = others.filter((flow) => flow.idle).length <= others.filter((flow) => flow.sink).length
  const isLastStep =
    idle.from.requests.some(isWrite) || (looksReadOnly(idle.skill) && idle.from.requests.length === 1)
  return !isRelay || !(isLastStep || (worked && reason))
}

/** It failed after a request that other skills make too, such as one for settings. */
function endsEarly({ outcome, from }: Variation, analysis: Analysis): boolean {
  const last = shortLine(from.requests.at(-1)!)
  const isOwn = ({ at, part }: SentLeaf): boolean => at === from.requests.length - 1 && part !== 'path'
  if (analysis.flows.some(({ sink }) => sink?.leaves.some(isOwn))) return false
  return (
    !succeeded(outcome) &&
    analysis.others.some((other) => other.prober.base.requests.some((one) => shortLine(one) === last))
  )
}

async function reportIdle(flow: Flow, idle: Variation, analysis: Analysis): Promise<void> {
  const { prober } = analysis
  const { field } = flow
  const reason = reasonFor(flow, idle, analysis)
  const place = placeOf(field.path)
  // A value under the argument's own name shows that the upstream is meant to get it.
  const fixed = idle.leaves.find((leaf) => leaf.part !== 'path' && isPlaceOf(field, leaf, idle))
  const mayBeUsedLater = (): boolean =>
    mayServeRealAnswers(flow, idle, analysis, reason) || endsEarly(idle, analysis)
  if (!reason?.isSure && !fixed && mayBeUsedLater())
    return prober.context.notChecked({
      skill: prober.skill.name,
      reason: `whether ${place} is used: it is in no request, and may need the upstream's real answer`,
    })
  // The argument may be for a file.
  if (mayWrite(prober.skill) || field.role === 'path') {
    const { files } = await prober.context.effects.watch(() => prober.vary(idle.from, field, idle.value))
    if (files.length > 0) return
  }
  const request = idle.from.requests.find(isWrite) ?? idle.from.requests[0]!
  const why = fixed ? `${fixed.place} stays ${preview(fixed.value)}` : reason?.text
  report(prober.context, idle, {
    code: field.role === 'id' && field.required ? 'id-not-sent' : 'argument-not-sent',
    place,
    isSure: reason?.isSure ?? false,
    message: `Whatever ${place} is, it sends the same ${shortLine(request)} and gives the same answer${why ? `: ${why}` : '. It may be only for display'}.`,
  })
}

/** A list of which only one item leaves. */
async function checkItems({ prober, flows }: Analysis, { field, sink }: Flow): Promise<void> {
  const index = field.path.findLastIndex((step) => typeof step === 'number')
  if (index < 0 || !sink || !field.types.includes('string')) return
  const [path, within] = [field.path.slice(0, index), field.path.slice(index + 1)]
  const place = placeOf([...path, 0])
  // Records that agree in their key may be merged on purpose, and the key most often comes first.
  if (flows.find((one) => placeOf(one.field.path).startsWith(place))?.field !== field) return
  const { variation } = sink
  const other = choicesOf(field).find((choice) => choice !== variation.value) ?? prober.marker()
  const values = [variation.value, other]
  const items = values.map((value) => withValueAt(valueAt(variation.args, [...path, 0]), within, value))
  const both = await prober.vary(variation.from, { ...field, path }, items)
  const lost = values.filter((value) => !both?.leaves.some((leaf) => holdsValue(leaf, value)))
  if (!both || lost.length !== 1 || !succeeded(both.outcome) || both.outcome.text.includes(String(lost[0])))
    return
  report(prober.context, both, {
    code: 'argument-not-sent',
    place,
    // A read may stop at the first item that serves.
    isSure:
      (within.length === 0 || field.role === 'id') &&
      both.requests.some(isWrite) &&
      (!both.isMadeUp || both.requests.length === 1) &&
      !isEmptyResult(both.outcome),
    message: `Of two items in ${placeOf(path)}, ${preview(lost[0])} is in no request.`,
  })
}

/** An update that tests for truth can never set a field to false, 0 or empty text. */
async function checkFalsy({ prober }: Analysis, { field, sink }: Flow): Promise<void> {
  const leaf = sink?.leaves.find(
    ({ part, at }) => part === 'body' && /^(?:PATCH|PUT)$/.test(sink.variation.requests[at]!.method),
  )
  const value = field.types.includes('boolean')
    ? false
    : /string|object/.test(field.types.join())
      ? undefined
      : 0
  if (!sink || !leaf || value === undefined || field.role === 'id' || field.schema.default === value) return
  const falsy = await prober.vary(sink.variation, field, value)
  if (!falsy?.requests.some(isWrite) || falsy.leaves.some((one) => slotOf(one) === slotOf(leaf))) return
  report(prober.context, falsy, {
    code: 'argument-not-sent',
    place: placeOf(field.path),
    isSure: false,
    message: `It sends ${field.name} when that is ${preview(sink.variation.value)} and leaves it out when it is ${value}, so the update may not be able to set that.`,
    hint: 'Test whether the argument was given, not whether it is true.',
  })
}

export async function checkDropped(analysis: Analysis): Promise<void> {
  const told = new Set<unknown>()
  for (const flow of analysis.flows) {
    const { field, idle } = flow
    // An object that is dropped whole is one defect.
    if (idle && !told.has(field.path[0])) await reportIdle(flow, idle, analysis)
    if (idle && analysis.flows.every((one) => one.idle || one.field.path[0] !== field.path[0]))
      told.add(field.path[0])
    await checkItems(analysis, flow)
    await checkFalsy(analysis, flow)
  }
}
