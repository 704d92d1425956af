import type { FindingDraft } from '../../harness/core/finding.ts'
import type { Move } from '../../harness/core/model.ts'
import type { Exhibit } from '../../harness/core/report.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { groupBy } from '../../harness/evidence/groups.ts'
import { plural, preview } from '../../harness/evidence/text.ts'
import { isRight, noSkill, type Attempt } from './attempts.ts'
import type { Code } from './codes.ts'

/** One row for each expected skill. A full matrix would not fit a screen past a dozen skills. */
export function confusionTable(attempts: Attempt[]): Exhibit {
  const rows = [...groupBy(attempts, ({ expected }) => expected)].map(([expected, own]) => {
    const misses = groupBy(
      own.filter(({ picked }) => picked !== expected),
      ({ picked }) => picked,
    )
    const instead = [...misses]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([name, all]) => `${name} ×${all.length}`)
    return [
      expected,
      own.length,
      own.filter(isRight).length,
      own.filter(({ flaw }) => flaw).length,
      instead.join(', '),
    ]
  })
  return {
    kind: 'table',
    title: 'Confusion',
    columns: ['Expected', 'Asked', 'Right', 'Wrong arguments', 'Picked instead'],
    rows,
  }
}

function describeMiss({ library }: SuiteContext, { expected, picked, flaw }: Attempt): FindingDraft<Code> {
  if (flaw)
    return {
      code: 'selection-wrong-arguments',
      skill: expected,
      message: `The skill was picked, but ${flaw}`,
    }
  const [meant, rival] = [library.skill(expected), library.skill(picked)]
  if (meant && rival) {
    // Two skills that are taken for each other are one defect, whichever way round.
    const [first, second] = expected < picked ? [meant, rival] : [rival, meant]
    return {
      code: 'skills-confused',
      skill: first.name,
      place: second.name,
      message: `The descriptions of ${first.name} and ${second.name} collide: ${picked} was picked for ${expected}`,
      hint: `Say when to use which. ${first.name}: ${preview(first.description, 200)}; ${second.name}: ${preview(second.description, 200)}`,
    }
  }
  if (meant)
    return {
      code: 'skill-overlooked',
      skill: expected,
      message: `${picked === noSkill ? 'No skill' : picked} was picked`,
    }
  return {
    code: 'skill-picked-needlessly',
    skill: rival?.name,
    message: `${picked} was picked where no skill fits`,
  }
}

function describeMove(move: Move): string | undefined {
  if (move.kind === 'call') return `${move.skill}(${preview(move.args, 400)})`
  return move.kind === 'reply' && move.text ? move.text : undefined
}

export function reportMisses(context: SuiteContext<Code>, attempts: Attempt[]): void {
  const misses = attempts
    .filter((attempt) => !isRight(attempt))
    .map((attempt) => ({
      ...describeMiss(context, attempt),
      input: attempt.prompt.text,
      observed: describeMove(attempt.move),
    }))
  const kinds = groupBy(misses, ({ code, skill, place }) => JSON.stringify([code, skill, place]))
  for (const alike of kinds.values()) {
    const first = alike[0]!
    context.report({ ...first, message: `${first.message} (${plural(alike.length, 'time')}).` })
  }
}
