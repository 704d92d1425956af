import type { FindingDraft } from '../../harness/core/finding.ts'
import { placeOf } from '../../harness/core/json.ts'
import { diagnose } from './checks/index.ts'
import type { Code } from './codes.ts'
import type { Answered } from './sender.ts'
import type { Context, Subject, Symptom, Trial } from './trial.ts'

const keptSightings = 3

export interface Sighting extends Answered {
  /** As the generator made it, before any value was renewed. */
  original: Trial
  symptom: Symptom
}

/** One suspected defect: the first answers that showed it, and how many did. */
export interface Suspicion {
  sightings: [Sighting, ...Sighting[]]
  count: number
}

const keyOf = ({ code, severity, signature }: Symptom): string => `${code} ${severity} ${signature}`

/** Groups the answers of one skill by the defect that they show. */
export class Suspicions {
  readonly #subject: Subject
  readonly #bySymptom = new Map<string, Suspicion>()
  readonly #codes = new Set<Code>()
  #fresh: Suspicion[] = []

  constructor(subject: Subject) {
    this.#subject = subject
  }

  /** With `onlyNewCodes`, more of a kind that is known adds nothing, so that the findings do not vary with the seed. */
  examine(original: Trial, answered: Answered, onlyNewCodes: boolean): void {
    const symptom = diagnose(answered.trial, answered.outcome, this.#subject)
    if (!symptom) return
    const key = keyOf(symptom)
    const known = this.#bySymptom.get(key)
    const sighting = { ...answered, original, symptom }
    if (known) {
      if (known.count++ < keptSightings) known.sightings.push(sighting)
      return
    }
    if (onlyNewCodes && this.#codes.has(symptom.code)) return
    const suspicion: Suspicion = { sightings: [sighting], count: 1 }
    this.#bySymptom.set(key, suspicion)
    this.#fresh.push(suspicion)
    if (!symptom.severity) this.#codes.add(symptom.code)
  }

  has(symptom: Symptom): boolean {
    return this.#bySymptom.has(keyOf(symptom))
  }

  /** Those that are new since this was last asked, errors first. */
  take(): Suspicion[] {
    const isDoubt = ({ sightings: [first] }: Suspicion): number => (first.symptom.severity ? 1 : 0)
    return this.#fresh.splice(0).sort((a, b) => isDoubt(a) - isDoubt(b))
  }
}

const hintsByOrigin = new Map([
  [
    'database',
    'Pass values as parameters of the query, and turn a failed constraint into a refusal that names the field.',
  ],
  [
    'shell',
    'Run the program with a list of arguments and no shell, and turn its failure into a plain refusal.',
  ],
])

function attemptOf({ purpose, violation }: Trial, path: string): string {
  if (!path || purpose.includes(path)) return purpose
  return violation ? `${purpose} (${path})` : `${purpose} in ${path}`
}

export function draftOf(
  context: Context,
  skill: string,
  { trial, outcome, symptom }: Omit<Sighting, 'original'>,
): FindingDraft<Code> {
  const path = placeOf(trial.violation?.path ?? trial.path ?? [])
  const before = context.knowledge.prerequisites(trial.args)
  const place = symptom.place ?? path
  const samples = context.knowledge.samplesIn(trial.args)
  const placed = samples.length > 0 ? ` skillgate had put sample content at ${samples.join(' and ')}.` : ''
  return {
    code: symptom.code,
    skill,
    // A doubt must not take the id of an error that is found later.
    place: symptom.severity ? `${place}?` : place,
    severity: symptom.severity,
    message: `It ${symptom.what}. Found by trying ${attemptOf(trial, path)}.${placed}`,
    hint: symptom.code === 'raw-error' ? hintsByOrigin.get(symptom.signature) : symptom.hint,
    input: trial.args,
    observed: outcome.text,
    reproduction: before.length > 0 ? { before } : undefined,
  }
}
