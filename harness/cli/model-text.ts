import { printable } from '../evidence/text.ts'
import type { Fact } from '../inference/effects.ts'
import type { LibraryModel } from '../inference/model.ts'
import { paint } from '../reporters/terminal/style.ts'

const oneLine = (text: string): string => printable(text).replaceAll('\n', ' ')

function row(label: string, ...facts: (Fact<string> | undefined)[]): string[] {
  const known = facts.filter((fact) => fact !== undefined)
  const values = known.map(({ value, source }) => `${oneLine(value)} ${paint.dim(`(${source})`)}`)
  return known.length > 0 ? [`    ${label.padEnd(11)} ${values.join(', ')}`] : []
}

const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? [paint.bold(title), ...lines, ''] : []

/** The model of a library, for a terminal. */
export function modelText({ skills, resources, refusals }: LibraryModel): string {
  const skillLines = skills.flatMap((skill) => [
    `  ${oneLine(skill.name)}`,
    ...(skill.effect ? row('effect', skill.effect) : ['    effect      unknown']),
    ...row(
      'takes',
      ...skill.links.map(({ field, from, key, source }) => ({
        value: `${field} from ${from}.${key}`,
        source,
      })),
    ),
    ...row('shown by', ...skill.shownBy),
    ...row('changes', ...skill.files),
    ...row('requests', ...skill.requests),
    ...row('varies', ...skill.varies),
    ...(skill.notObserved ? [paint.dim(`    not observed: ${oneLine(skill.notObserved)}`)] : []),
  ])
  const resourceLines = resources.flatMap((resource) => [
    `  ${oneLine(resource.name.value)} ${paint.dim(`(${resource.name.source})`)}`,
    ...row('id', resource.id),
    ...row('created by', resource.createdBy),
    ...row('read by', ...resource.readBy),
    ...row('changed by', ...resource.changedBy),
  ])
  const refusalLines = refusals.flatMap(({ form, skill, example, source }) => [
    `  ${oneLine(form)} ${paint.dim(`(${source})`)}`,
    `    ${oneLine(`${skill}: ${example}`)}`,
  ])
  return [
    ...section('Skills', skillLines),
    ...section('Resources', resourceLines),
    ...section('Refusals, beside the usual forms', refusalLines),
    paint.dim('Correct a fact in the config, with "effects", "state.pairs" or a case.\n'),
  ].join('\n')
}
