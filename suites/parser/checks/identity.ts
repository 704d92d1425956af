import { describeOutcome } from '../defects.ts'
import { lookAlikes, plainValue, valid } from '../kinds/valid.ts'
import { begin, variantsOf, type Recipe } from '../samples.ts'
import { originalsOf, survivesJson, type Original, type Subject } from '../subjects.ts'
import type { Trial } from '../trial.ts'
import { tryAlone } from './single-kinds.ts'

const mostRandomValues = 1000

const asItIs = (original: Original): Recipe => ({ ...original, steps: [{ kind: plainValue, variant: 0 }] })

/**
 * Sends plain arguments, and gives those that came back whole. A parser that validates may refuse some by
 * rules of its own, and all that are made for the built-in schemas; one that does not may refuse none.
 */
export async function checkPlainValues(
  trial: Trial,
  own: Subject[],
  builtIn: Subject[],
): Promise<Original[]> {
  const results = await trial.send(trial.generate([...own, ...builtIn].flatMap(originalsOf).map(asItIs)))
  const guest = results.find(({ sample }) => !sample.subject.isOwn)
  const validates = own.length > 0 && guest?.grade !== 'right'
  const counted = results.filter(
    ({ sample, grade }) => !validates || (sample.subject.isOwn && grade !== 'refused'),
  )
  for (const { grade } of counted) trial.scores.add({ kind: plainValue, variant: 0 }, grade)
  await trial.report(counted, (failure) => trial.defectOf(failure, plainValue))

  const covered = new Set(counted.map(({ sample }) => sample.subject))
  for (const result of results) {
    const { subject } = result.sample
    if (!subject.isOwn || covered.has(subject)) continue
    covered.add(subject)
    const reason = `${trial.parser.member}() refused its plainest arguments: ${describeOutcome(result)}`
    trial.context.notChecked({ skill: subject.name, reason })
  }
  return counted.filter(({ grade }) => grade === 'right').map(({ sample }) => sample.recipe)
}

/** Valid text that repairs tend to damage. */
export async function checkTraps(trial: Trial, originals: Original[]): Promise<void> {
  for (const kind of valid) if (kind !== plainValue) await tryAlone(trial, kind, originals)
  // What a parser makes of "00501" depends on the schema, so every skill gets it.
  const onePerSkill = new Map(originals.map((original) => [original.subject, original]))
  const samples = [...onePerSkill.values()].flatMap((original) =>
    variantsOf(begin(original, trial.parser.dialect), lookAlikes, 2),
  )
  await trial.check(samples, (failure) => trial.defectOf(failure, lookAlikes))
}

/** Any valid object comes back equal. */
export async function checkRandomValues(trial: Trial, originals: Original[]): Promise<void> {
  const subjects = [...new Set(originals.map(({ subject }) => subject))].filter(({ isOwn }) => !isOwn)
  const recipes = subjects.flatMap((subject) => {
    const values = Array.from(
      subject.inputs.random(Math.min(trial.context.settings.runs, mostRandomValues)),
      ({ args }) => args,
    )
    return values.filter(survivesJson).map((value) => asItIs({ subject, value }))
  })
  // Random text falls into the traps too, and those have been reported under their own names.
  const isExplained = trial.reportedCodes().includes('valid-text-damaged')
  await trial.check(trial.generate(recipes), (failure) => {
    const defect = trial.defectOf(failure, plainValue)
    return isExplained && defect.place ? undefined : defect
  })
}
