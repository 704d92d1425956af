import type { Severity } from '../../harness/core/finding.ts'
import type { Model } from '../../harness/core/model.ts'
import type { Verdict } from '../../harness/core/report.ts'
import type { Settings } from '../../harness/core/settings/index.ts'
import type { Secrets } from '../../harness/core/suite.ts'
import { describeUsage } from '../../harness/model/spending.ts'
import type { Code } from './codes.ts'
import { grade } from './grading.ts'
import { readMessages } from './message-file.ts'

export interface GradedLine {
  line: number
  message: string
  grade: number
  /** Set when the grade is below the threshold. */
  finding?: { code: Code; severity: Severity; reason: string }
  notChecked: string[]
  judge?: { grade: number; reason: string; rewrite: string }
}

/** What `skillgate grade --json` prints. */
export interface GradeReport {
  formatVersion: 1
  verdict: Verdict
  threshold: number
  problems: string[]
  notes: string[]
  messages: GradedLine[]
}

export async function gradeFile(
  file: string,
  settings: Settings,
  secrets: Secrets,
  model: Model | undefined,
): Promise<GradeReport> {
  const lines = (await readMessages(file)).map((line) => ({ ...line, secret: secrets.find(line.text) }))
  const { distinct, notes, refusal, markOf } = await grade(lines, settings, model).finally(() =>
    model?.save(),
  )
  const messages = distinct.flatMap(({ members, opinion }) =>
    members.map(({ line, text, assessment }): GradedLine => {
      const { grade: mark, fault } = markOf(assessment, opinion)
      return {
        line,
        message: secrets.mask(text),
        grade: mark,
        finding: fault && {
          code: fault.code,
          severity: fault.sure ? 'error' : 'warning',
          reason: `It ${secrets.mask(fault.detail)}.`,
        },
        notChecked: assessment.unchecked,
        judge: opinion && { grade: opinion.grade, reason: opinion.reason, rewrite: opinion.rewrite },
      }
    }),
  )
  const fails = messages.some(({ finding }) => finding && (settings.strict || finding.severity === 'error'))
  return {
    formatVersion: 1,
    verdict: fails ? 'fail' : refusal ? 'error' : 'pass',
    threshold: settings.errors.threshold,
    problems: refusal ? [refusal.message] : [],
    notes: model ? [...notes, describeUsage(model)] : notes,
    messages: messages.sort((a, b) => a.line - b.line),
  }
}
