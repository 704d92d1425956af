import type { SuiteContext } from '../../harness/core/suite.ts'
import { percent } from '../../harness/evidence/percent.ts'
import { plural } from '../../harness/evidence/text.ts'
import { spending } from '../../harness/model/spending.ts'
import { attemptAll, isRight, noSkill, type Attempt } from './attempts.ts'
import type { Code } from './codes.ts'
import { confusionTable, reportMisses } from './confusion.ts'
import { wilsonInterval } from './interval.ts'
import { offered, readPrompts } from './prompts.ts'

function reportAccuracy(context: SuiteContext<Code>, model: string, attempts: Attempt[]): void {
  const { threshold, repeats } = context.settings.selection
  const right = attempts.filter(isRight).length
  const accuracy = right / attempts.length
  // Repeats of one prompt mostly agree, so only prompts count as independent trials.
  const prompts = attempts.length / repeats
  const [low, high] = wilsonInterval(accuracy, prompts)
  const score = `${model} made the right call in ${right} of ${attempts.length} tries: ${percent(accuracy)} (95% interval ${percent(low)} to ${percent(high)}, from ${plural(prompts, 'prompt')}).`
  const isClose = low < threshold && threshold < high
  const caveat = isClose
    ? ` The threshold of ${percent(threshold)} is inside the interval; more prompts would narrow it.`
    : ''
  context.show({ kind: 'note', text: score + caveat })
  if (accuracy >= threshold) return
  const neverCalls =
    attempts.every(({ picked }) => picked === noSkill) && context.settings.judge?.toolCalls === 'native'
  context.report({
    code: 'selection-below-threshold',
    message: `${score} The threshold is ${percent(threshold)}.`,
    hint: neverCalls
      ? 'It made no call at all. If the endpoint ignores tools, set judge.toolCalls to "prompt".'
      : undefined,
  })
}

export async function runSelection(context: SuiteContext<Code>): Promise<void> {
  const skills = offered(context.library.skills)
  const prompts = await readPrompts(context.settings, skills)
  const model = (await context.model())!
  const covered = new Set(prompts.map(({ skill }) => skill))
  for (const skill of skills) {
    const reason = covered.has(skill) ? context.inputs(skill).unusable : 'no prompt expects it'
    if (reason) context.notChecked({ skill: skill.name, reason })
  }
  await spending(context, model, async () => {
    const attempts = await attemptAll(context, model, skills, prompts)
    for (const { prompt } of attempts) context.count(1, prompt.skill?.name)
    reportAccuracy(context, model.name, attempts)
    reportMisses(context, attempts)
    context.show(confusionTable(attempts))
  })
}
