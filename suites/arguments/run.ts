import { timeRanOut } from '../../harness/core/reasons.ts'
import type { Skill } from '../../harness/core/skill.ts'
import { looksDestructive, looksReadOnly } from '../../harness/inference/effects.ts'
import { playCases } from './cases.ts'
import { findCrossTalk } from './cross-talk.ts'
import { fuzzSkill } from './fuzz-skill.ts'
import type { Investigation } from './investigate.ts'
import { LateCrashes } from './late-crashes.ts'
import { callDisabledSkills, callUnknownSkills } from './names.ts'
import { NoiseWatch } from './noise.ts'
import { borrowedBase } from './sender.ts'
import type { Fuzzed } from './skill-fuzzer.ts'
import { subjectOf } from '../../harness/oracle/checks/subject.ts'
import { type Context } from './codes.ts'

/** Reads go first, so that they are not blamed for what fuzzing has stored, and what deletes goes last. */
function turnOf(skill: Skill): number {
  return looksReadOnly(skill) ? 0 : looksDestructive(skill) ? 2 : 1
}

async function noteLostSuccess(
  context: Context,
  skill: Skill,
  { valid, validSucceeded }: Fuzzed,
): Promise<void> {
  if (valid === 0 || validSucceeded > 0 || (await context.knowledge.successes(skill)).length === 0) return
  context.notChecked({
    skill: skill.name,
    reason: 'what had succeeded once did not again, so only its refusals were checked',
  })
}

/** It comes last, since writes that overlap may spoil a store for every later skill. */
async function raceWriters(writers: readonly Investigation[], lateCrashes: LateCrashes): Promise<void> {
  for (const writer of writers) {
    if (writer.context.timeLeftMs() === 0) {
      writer.context.notChecked({
        skill: writer.subject.skill.name,
        reason: `${timeRanOut} before its calls could overlap`,
      })
      continue
    }
    await findCrossTalk(writer)
    const { skill, successes } = writer.subject
    const calls = successes.map(({ args }) => ({ skill: skill.name, args }))
    await lateCrashes.after(calls, [])
  }
}

export async function run(context: Context): Promise<void> {
  const callable = new Set(context.library.callable)
  const skills = context.skills.filter((skill) => callable.has(skill)).sort((a, b) => turnOf(a) - turnOf(b))
  const noise = new NoiseWatch(context)
  const lateCrashes = new LateCrashes(context)
  const writers: Investigation[] = []
  let withoutInput = 0
  const rows: (string | number)[][] = []

  const cases = await playCases(context)
  context.progress('looking for calls that succeed')
  const [anySkill] = context.library.skills
  if (anySkill) await context.knowledge.successes(anySkill)
  // Whatever happened on the way happens again below, where it has an owner.
  noise.setAside()
  context.library.takeCrashes()

  for (const [index, skill] of skills.entries()) {
    if (!context.claim(skill)) continue
    context.progress(`${skill.name} (${index + 1} of ${skills.length})`)
    const subject = subjectOf(context, skill)
    if (subject.inputs.unusable && !(await borrowedBase(context, skill))) {
      withoutInput++
      cases.judge(skill.name)
      context.notChecked({ skill: skill.name, reason: `no input could be made: ${subject.inputs.unusable}` })
      continue
    }
    const fuzzed = await fuzzSkill(context, subject)
    rows.push([skill.name, fuzzed.valid, fuzzed.validSucceeded, fuzzed.invalid, fuzzed.invalidRefused])
    await noteLostSuccess(context, skill, fuzzed)
    cases.judge(skill.name, fuzzed.buckets)
    await noise.blame(fuzzed.calls)
    await lateCrashes.after(fuzzed.calls, fuzzed.crashes)
    if (!looksReadOnly(skill)) writers.push(fuzzed.investigation)
  }
  await raceWriters(writers, lateCrashes)
  cases.finish()
  await lateCrashes.finish()
  if (
    withoutInput === skills.length &&
    skills.length > 0 &&
    context.cases.length === 0 &&
    !context.settings.shard
  ) {
    return context.inconclusive('no input could be made for any skill')
  }
  await callDisabledSkills(context)
  if (callable.size > 0) await callUnknownSkills(context)
  noise.finish()
  if (rows.length > 0)
    context.show({
      kind: 'table',
      title: 'Calls',
      columns: ['Skill', 'Valid', 'Succeeded', 'Invalid', 'Refused'],
      rows,
    })
}
