import type { CodeInfo, Finding, Location } from '../core/finding.ts'
import type { JsonObject } from '../core/json.ts'
import type { Report } from '../core/report.ts'
import { groupBy } from '../evidence/groups.ts'
import { clip, printable } from '../evidence/text.ts'
import { causesByStanding, type Cause } from './causes.ts'
import { inRepository } from './format.ts'
import { plainTextOfCause, titleOfCause } from './summary.ts'

/** GitHub keeps 5,000 results of a run and 100 locations of a result, and takes 10 MB after gzip. */
const mostResults = 5000
const mostRelated = 99
const valueLength = 300
const descriptionLength = 950

export interface SarifSetting {
  /** The config's folder, from the top of the repository. */
  folder: string
  version: string
  codes: readonly (CodeInfo & { code: string })[]
}

/** In a message, braces would be placeholders and brackets a link. */
function messageOf(text: string): { text: string } {
  return {
    text: printable(text)
      .replace(/[{}]/g, '$&$&')
      .replace(/[\\[\]]/g, '\\$&'),
  }
}

function physical({ file, line }: Location): JsonObject {
  const uri = file.toWellFormed().split('/').map(encodeURIComponent).join('/')
  return { artifactLocation: { uri, uriBaseId: '%SRCROOT%' }, region: { startLine: line } }
}

/** A custom suite's code is described by its finding. */
function ruleOf({ code, suite, severity, hint }: Finding, { codes }: SarifSetting): JsonObject {
  const info = codes.find((known) => known.code === code)
  const name = info?.title ?? code
  const text = (words: string): { text: string } => ({ text: clip(words, descriptionLength) })
  return {
    id: code,
    shortDescription: text(name),
    fullDescription: text(info?.meaning ?? name),
    help: text(info?.fix ?? hint),
    defaultConfiguration: { level: info?.severity ?? severity },
    properties: { tags: [suite] },
  }
}

/**
 * SARIF 2.1.0, with a result for each cause. Accepted findings are left out, since GitHub raises an alert for a
 * suppressed result too.
 */
export function renderSarif(report: Report, setting: SarifSetting): string {
  const { failing, warnings } = causesByStanding(report)
  const causes = [...failing, ...warnings].slice(0, mostResults)
  const byCode = groupBy(causes, ({ lead }) => lead.code)
  const ruleIds = [...byCode.keys()]
  const at = (location: Location | undefined): Location | undefined => inRepository(location, setting.folder)
  // GitHub refuses a result with no location, and a server's source may be elsewhere.
  const fallback = at({ file: report.invocation.configFile ?? '.', line: 1 }) ?? { file: '.', line: 1 }

  const resultOf = (cause: Cause, rank: number): JsonObject => {
    const { id, lead, findings, skills } = cause
    const related = findings.slice(1).flatMap(({ skill, code, location }) => {
      const place = at(location)
      return place ? { physicalLocation: physical(place), message: messageOf(skill ?? code) } : []
    })
    return {
      ruleId: lead.code,
      ruleIndex: ruleIds.indexOf(lead.code),
      level: rank < failing.length ? 'error' : 'warning',
      message: messageOf(`${titleOfCause(cause)}. ${plainTextOfCause(cause, valueLength)}`),
      locations: [{ physicalLocation: physical(at(lead.location) ?? fallback) }],
      relatedLocations: related
        .slice(0, mostRelated)
        .map((location, index) => ({ id: index + 1, ...location })),
      partialFingerprints: { 'skillgateFinding/v1': lead.id },
      properties: { cause: id, skills: skills.slice(0, mostRelated) },
    }
  }

  const rules = Array.from(byCode.values(), ([first]) => ruleOf(first!.lead, setting))
  const run = {
    tool: { driver: { name: 'skillgate', semanticVersion: setting.version, rules } },
    invocations: [
      {
        executionSuccessful: report.problems.length === 0,
        toolExecutionNotifications: report.problems.map((problem) => ({
          level: 'error',
          message: messageOf(clip(problem, 2000)),
        })),
      },
    ],
    results: causes.map(resultOf),
  }
  const log = { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] }
  return `${JSON.stringify(log, null, 2)}\n`
}
