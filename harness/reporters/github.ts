import type { Finding } from '../core/finding.ts'
import type { Report } from '../core/report.ts'
import { clip, printable } from '../evidence/text.ts'
import { openFindings, plainTextOf, titleOf } from './summary.ts'

/** GitHub shows ten annotations of each level for a step, and drops the rest without a word. */
const mostPerLevel = 10
const valueLength = 500

interface Annotation {
  title: string
  text: string
}

const encode = (text: string, marks: RegExp): string => printable(text).replace(marks, encodeURIComponent)

function annotationOf(finding: Finding): Annotation {
  return { title: `${titleOf(finding)} (${finding.suite})`, text: plainTextOf(finding, valueLength) }
}

function commands(level: 'error' | 'warning', all: Annotation[]): string {
  const kept = all.length > mostPerLevel ? mostPerLevel - 1 : all.length
  const rest = {
    title: 'skillgate',
    text: `${all.length - kept} more ${level}s are in the job summary and the reports.`,
  }
  return (kept < all.length ? [...all.slice(0, kept), rest] : all)
    .map(
      ({ title, text }) =>
        `::${level} title=${encode(clip(title, 200), /[%\n:,]/g)}::${encode(text, /[%\n]/g)}\n`,
    )
    .join('')
}

/** Workflow commands for a GitHub Actions log. Whatever fails the gate is an error. */
export function renderAnnotations(report: Report): string {
  const { failing, warnings } = openFindings(report)
  const unfinished = report.problems.map((text) => ({
    title: 'skillgate could not finish',
    text: clip(text, 2000),
  }))
  return (
    commands('error', [...unfinished, ...failing.map(annotationOf)]) +
    commands('warning', warnings.map(annotationOf))
  )
}
