import { createHash } from 'node:crypto'
import type { Report } from '../../core/report.ts'
import { Markup, markup } from '../markup.ts'
import { subjectOf, verdictWords } from '../summary.ts'
import { coverageSection } from './coverage.ts'
import { exhibitsSection, requestsSection } from './exhibits.ts'
import { acceptedSection, findingsSection } from './findings.ts'
import { gridSection } from './grid.ts'
import { omissionsSection, suitesSection, verdictHeader } from './overview.ts'
import { script } from './script.ts'
import { styles } from './styles.ts'

/** The report as one page that loads nothing. All of it can be read without its script, which only filters and copies. */
export function renderHtml(report: Report): string {
  const sections = [
    { id: 'findings', title: 'Findings', body: findingsSection(report) },
    { id: 'suites', title: 'Suites', body: suitesSection(report) },
    { id: 'skills', title: 'Skills', body: gridSection(report) },
    { id: 'not-checked', title: 'Not checked', body: omissionsSection(report) },
    { id: 'coverage', title: 'Coverage', body: coverageSection(report) },
    { id: 'requests', title: 'Upstream requests', body: requestsSection(report) },
    { id: 'accepted', title: 'Accepted', body: acceptedSection(report) },
    { id: 'measurements', title: 'Measurements', body: exhibitsSection(report) },
  ].filter(({ body }) => body)
  const scriptHash = createHash('sha256').update(script).digest('base64')
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${scriptHash}'">
<title>${verdictWords[report.verdict]}: ${subjectOf(report)}</title>
<style>${new Markup(styles)}</style>
</head>
<body>
${verdictHeader(report)}
<nav aria-label="Sections">${sections.map(({ id, title }) => markup`<a href="#${id}">${title}</a>`)}</nav>
<main>
${sections.map(({ id, title, body }) => markup`<section id="${id}"><h2>${title}</h2>${body}</section>\n`)}
</main>
<script>${new Markup(script)}</script>
</body>
</html>
`.text
}
