import type { Outcome } from '../core/call.ts'
import type { InvalidInput } from '../core/inputs.ts'
import type { JsonObject } from '../core/json.ts'
import type { NegativeCase } from '../core/knowledge.ts'
import { mayWrite, type Skill } from '../core/skill.ts'
import { groupBy } from '../evidence/groups.ts'
import { Classifier, isMalfunction, type Success } from '../oracle/classifier.ts'
import { looksReadOnly } from './effects.ts'
import { Setbacks } from './explore/setbacks.ts'
import type { ExploreContext } from './explore/producer.ts'

const probesPerSkill = 3
const controlCount = 3
/** Skills of one library mostly refuse alike. `arguments` and `errors` go on to learn from each skill. */
const skillsAsked = 3

/** Teaches the classifier how this library refuses, by sending input that is known to be invalid. */
export class RefusalLearner {
  readonly #context: ExploreContext
  readonly #classifier: Classifier
  readonly #setbacks: Setbacks

  constructor(context: ExploreContext, classifier: Classifier, setbacks: Setbacks) {
    this.#context = context
    this.#classifier = classifier
    this.#setbacks = setbacks
  }

  /** Before anything is taken for a success. A writer gets only values out of range, which cannot spoil a store. */
  async calibrate(): Promise<void> {
    const { library, inputs } = this.#context
    let asked = 0
    if (this.#classifier.isCalibrated) return
    this.#classifier.isCalibrated = true
    for (const skill of library.callable.toSorted((a, b) => Number(mayWrite(a)) - Number(mayWrite(b)))) {
      const isHarmless = ({ violation: { path, keyword } }: InvalidInput): boolean =>
        path.length > 0 &&
        (looksReadOnly(skill)
          ? keyword !== 'additionalProperties'
          : /^(?:enum|m(?:in|ax)imum)$/.test(keyword))
      const byRule = groupBy(inputs(skill).invalid().filter(isHarmless), ({ violation }) => violation.keyword)
      const probes = [...byRule.values()].flatMap((group) => group.slice(-1)).slice(0, probesPerSkill)
      if (probes.length === 0) continue
      const negatives: NegativeCase[] = []
      for (const probe of probes) {
        const outcome = await library.call({ skill: skill.name, args: probe.args })
        negatives.push({ ...probe, outcome })
        if (isMalfunction(outcome))
          this.#setbacks.note({ call: { skill: skill.name, args: probe.args }, outcome })
        if (outcome.kind === 'crashed' || outcome.kind === 'timed-out') break
      }
      await this.learn(skill, negatives, [])
      if (++asked === skillsAsked) return
    }
  }

  /** The outcomes as they are classified once these answers have been learnt from. `valid` should succeed. */
  async learn(
    skill: Skill,
    negatives: readonly NegativeCase[],
    valid: readonly JsonObject[],
  ): Promise<Outcome[]> {
    const isUnmarked = ({ outcome }: NegativeCase): boolean => outcome.kind === 'ok'
    if (negatives.some(isUnmarked)) {
      const controls: Success[] = []
      for (const args of [...valid, ...this.#context.inputs(skill).plausible(controlCount)]) {
        const call = { skill: skill.name, args }
        const outcome = await this.#context.library.call(call)
        if (outcome.kind === 'ok') controls.push(outcome)
        else this.#setbacks.note({ call, outcome })
        if (outcome.kind === 'crashed' || outcome.kind === 'timed-out') break
      }
      this.#classifier.forms.learn(skill, negatives, controls)
    }
    return negatives.map(({ outcome }) => this.#classifier.classify(outcome, skill))
  }
}
