import { malformations } from '../kinds/index.ts'
import type { Kind } from '../kinds/kind.ts'
import { prefix } from '../kinds/truncation.ts'
import { begin, variantsOf, type Generated } from '../samples.ts'
import type { Original } from '../subjects.ts'
import type { Trial } from '../trial.ts'

/** The cost of a kind does not grow with the library. */
const mostSkills = 4
const variants = 8
const trapVariants = 16
const prefixVariants = 200

function variantCount(kind: Kind): number {
  if (kind === prefix) return prefixVariants
  return kind.part === 'content' ? trapVariants : variants
}

/** The kind on every built-in value, and on one value of each of the first few skills that have a place for it. */
function samplesOf(trial: Trial, kind: Kind, originals: Original[]): Generated[] {
  const samples: Generated[] = []
  const skills = new Set<string>()
  for (const original of originals) {
    const { isOwn, name } = original.subject
    if (isOwn && (skills.size >= mostSkills || skills.has(name))) continue
    const made = variantsOf(begin(original, trial.parser.dialect), kind, variantCount(kind))
    if (isOwn && made.length > 0) skills.add(name)
    samples.push(...made)
  }
  return samples
}

export async function tryAlone(trial: Trial, kind: Kind, originals: Original[]): Promise<void> {
  const results = await trial.send(samplesOf(trial, kind, originals))
  for (const { sample, grade } of results)
    for (const step of sample.recipe.steps) trial.scores.add(step, grade)
  await trial.report(results, (failure) => trial.defectOf(failure, kind))
}

export async function checkSingleKinds(trial: Trial, originals: Original[]): Promise<void> {
  for (const kind of malformations) {
    // Repaired text still holds every digit and key: what is lost is lost by whatever reads it.
    if (!(kind.warning === 'parser-loses-data' && trial.parser.layout.asText))
      await tryAlone(trial, kind, originals)
  }
}
