import type { Location } from '../core/finding.ts'
import type { Report } from '../core/report.ts'
import { clip, printable } from '../evidence/text.ts'
import { causesByStanding, type Cause } from './causes.ts'
import { inRepository } from './format.ts'
import { plainTextOfCause, titleOfCause } from './summary.ts'

/** GitHub shows ten annotations of each level for a step, and drops the rest without a word. */
const mostPerLevel = 10
const valueLength = 500

interface Annotation {
  title: string
  text: string
  location?: Location
}

const encode = (text: string, marks: RegExp): string => printable(text).replace(marks, encodeURIComponent)
const property = (text: string): string => encode(text, /[%\n:,]/g)

function commands(level: 'error' | 'warning', all: Annotation[]): string {
  const kept = all.length > mostPerLevel ? mostPerLevel - 1 : all.length
  const rest: Annotation = {
    title: 'skillgate',
    text: `${all.length - kept} more ${level}s are in the job summary and the reports.`,
  }
  return (kept < all.length ? [...all.slice(0, kept), rest] : all)
    .map(({ title, text, location }) => {
      const at = location ? `,file=${property(location.file)},line=${location.line}` : ''
      return `::${level} title=${property(clip(title, 200))}${at}::${encode(text, /[%\n]/g)}\n`
    })
    .join('')
}

/**
 * Workflow commands for a GitHub Actions log, one for each cause. Whatever fails the gate is an error. `folder` is
 * the config's, from the top of the repository.
 */
export function renderAnnotations(report: Report, folder = '.'): string {
  const { failing, warnings } = causesByStanding(report)
  const annotationOf = (cause: Cause): Annotation => ({
    title: `${titleOfCause(cause)} (${cause.lead.suite})`,
    text: plainTextOfCause(cause, valueLength),
    location: inRepository(cause.lead.location, folder),
  })
  const unfinished = report.problems.map((text) => ({
    title: 'skillgate could not finish',
    text: clip(text, 2000),
  }))
  return (
    commands('error', [...unfinished, ...failing.map(annotationOf)]) +
    commands('warning', warnings.map(annotationOf))
  )
}
