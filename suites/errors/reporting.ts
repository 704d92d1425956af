import type { Exhibit } from '../../harness/core/report.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { findRawError, findStackTrace } from '../../harness/oracle/raw-errors.ts'
import { clip, plural } from '../../harness/evidence/text.ts'
import { sdkPrefix } from '../../harness/lexicon/runtimes.ts'
import type { Grading } from './grading.ts'
import type { Opinion } from './judge/verdict.ts'
import { argumentsRuns, type Context, type Provoked } from './provoke/provoked.ts'
import type { Shortcoming } from './rubric/remark.ts'

export const kindNames = {
  input: 'bad input',
  service: 'service down',
  exception: 'exception',
  unknown: 'unknown',
}

const leakCodes = ['raw-error', 'stack-trace', 'secret-leak']
const mostRows = 100

interface Faulted {
  failure: Provoked
  grade: number
  fault: Shortcoming
  opinion?: Opinion
}

/** One way of writing messages is one defect, however many of a skill's fields or faults show it. */
function reportDefect(context: Context, instances: Faulted[]): void {
  const [first, ...rest] = instances.sort((a, b) => Number(b.fault.sure) - Number(a.fault.sure))
  const { failure, grade, fault, opinion } = first!
  const occasions = [...new Set(rest.map((each) => each.failure.occasion))].filter(
    (each) => each !== failure.occasion,
  )
  const more = occasions.length > 3 ? `; and in ${plural(occasions.length - 3, 'more case')}` : ''
  const likewise = occasions.length > 0 ? ` Likewise when ${occasions.slice(0, 3).join('; ')}${more}.` : ''
  context.report({
    code: fault.code,
    skill: failure.skill,
    place: kindNames[failure.cause.kind],
    severity: fault.sure ? 'error' : 'warning',
    message: `When ${failure.occasion}, the message ${fault.detail}: grade ${grade} of 5.${likewise}`,
    hint: opinion?.rewrite ? `The judge would write: ${clip(opinion.rewrite, 400)}` : undefined,
    input: failure.args,
    observed: failure.text,
    reproduction: { before: context.knowledge.prerequisites(failure.args, failure.skill) },
  })
}

function tableOf({ distinct, markOf }: Grading<Provoked>): Exhibit {
  const isJudged = distinct.some(({ opinion }) => opinion)
  const all = distinct.map(({ members, opinion }) => {
    const { skill, cause, text, assessment } = members[0]!
    const { grade, fault } = markOf(assessment, opinion)
    const others = new Set(members.map((member) => member.skill)).size - 1
    const why = (fault ?? assessment.shortcomings[0])?.detail ?? ''
    const judged = isJudged ? [opinion?.grade ?? '', opinion?.reason ?? '', opinion?.rewrite ?? ''] : []
    const message = clip(text.replace(/\s+/g, ' ').replace(sdkPrefix, ''), 200)
    return [grade, kindNames[cause.kind], others > 0 ? `${skill} +${others}` : skill, message, why, ...judged]
  })
  // One text that is given for several constraints is graded for each, but shown once.
  const rows = [...groupBy(all, (row) => row.slice(0, 4).join()).values()].map(([row]) => row!)
  const shown = rows.filter(([grade]) => isJudged || grade !== 5).sort((a, b) => Number(a[0]) - Number(b[0]))
  const messages = plural(rows.length, 'distinct message')
  if (shown.length === 0) return { kind: 'note', text: `${messages}, graded 5 of 5.` }
  return {
    kind: 'table',
    title: `${isJudged ? 'Grades' : 'Grades below 5'}, of ${messages}`,
    columns: [
      'Grade',
      'Failure',
      'Skill',
      'Message',
      'Shortcoming',
      ...(isJudged ? ['Judge', 'Reason', 'Rewrite'] : []),
    ],
    rows: shown.slice(0, mostRows),
  }
}

/** Raw errors, stacks and secrets that an input brings out are for the arguments suite to judge, if it runs. */
function isLeftToArguments(context: Context, { failure, fault }: Faulted): boolean {
  if (fault.code !== 'error-leaks-internals' || failure.underFault || !argumentsRuns(context)) return false
  const isReported = context.earlierFindings.some(
    ({ code, skill }) => skill === failure.skill && leakCodes.includes(code),
  )
  if (findRawError(failure.text)) return failure.cause.kind === 'exception' || isReported
  return isReported && Boolean(failure.secret ?? findStackTrace(failure.text))
}

export function reportGrades(context: Context, grading: Grading<Provoked>): void {
  const faulted: Faulted[] = []
  for (const { members, opinion } of grading.distinct) {
    for (const failure of members) {
      const { skill, assessment } = failure
      context.count(1, skill)
      const { grade, fault } = grading.markOf(assessment, opinion)
      if (fault) faulted.push({ failure, grade, fault, opinion })
      else if (!opinion) for (const reason of assessment.unchecked) context.notChecked({ skill, reason })
    }
  }
  const defects = groupBy(
    faulted.filter((each) => !isLeftToArguments(context, each)),
    ({ failure, fault }) => `${failure.cause.kind} ${fault.code} ${failure.skill}`,
  )
  for (const instances of defects.values()) reportDefect(context, instances)
  if (grading.distinct.length === 0) return
  for (const text of grading.notes) context.show({ kind: 'note', text })
  context.show(tableOf(grading))
}
