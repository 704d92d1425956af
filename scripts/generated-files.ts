import { editorSchemas } from '../harness/adoption/schemas.ts'
import { allCodes } from '../harness/engine/codes.ts'
import { groupBy } from '../harness/evidence/groups.ts'

const escaped = (text: string): string =>
  text.replace(/`[^`]*`|[<>_*[\]]/g, (found) => (found.length > 1 ? found : `\\${found}`))

/** A table cell ends at a bar, in a code span too. */
const row = (...cells: string[]): string =>
  `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`

function codesPage(): string {
  const sections = [...groupBy(allCodes, ({ suite }) => suite)].flatMap(([suite, codes]) => [
    `## ${suite === 'any' ? 'In any suite' : suite}`,
    [
      row('Code', 'Severity', 'What is wrong', 'Fix'),
      row('-', '-', '-', '-'),
      ...codes.map(({ code, severity, title, fix }) =>
        row(`\`${code}\``, severity, escaped(title), escaped(fix)),
      ),
    ].join('\n'),
  ])
  const opening =
    'Every kind of finding, with its usual severity. `skillgate explain CODE` says why it matters. `npm run generate` writes this page from the code.'
  return `${['# Finding codes', opening, ...sections].join('\n\n')}\n`
}

/** The committed files that are made from the code, by path. */
export function generatedFiles(): Record<string, string> {
  const schemas = Object.entries(editorSchemas()).map(([name, schema]) => [
    `schemas/${name}`,
    `${JSON.stringify(schema, null, 2)}\n`,
  ])
  return { 'docs/codes.md': codesPage(), ...Object.fromEntries(schemas) }
}
