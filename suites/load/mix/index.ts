import { transportsOf, type Transport } from '../../../harness/cases/transports.ts'
import { GateError } from '../../../harness/core/errors.ts'
import type { Gap } from '../../../harness/core/report.ts'
import { mayWrite, type Skill } from '../../../harness/core/skill.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { looksDestructive } from '../../../harness/inference/effects.ts'
import { blamesResources } from '../../../harness/lexicon/failures.ts'
import { rehearseCase, rehearseSkill, whyNotRepeatable, type Rehearsed } from './rehearse.ts'
import type { Task } from './task.ts'

export interface Mix {
  tasks: Task[]
  gaps: Gap[]
}

interface MixCandidate {
  skills: Skill[]
  rehearse(transport: Transport): Promise<Rehearsed>
}

/** A CLI starts a process for each call, so 100 users of it would measure the machine. */
async function chooseTransports(context: SuiteContext): Promise<Transport[]> {
  const { configured } = context.platforms
  const names = context.settings.load.platforms ?? configured.filter((name) => name !== 'cli')
  const unknown = names.find((name) => !configured.includes(name))
  if (unknown)
    throw new GateError(`load.platforms names "${unknown}", which is not in the config's platforms.`)
  const { library, platforms } = transportsOf(context)
  const transports =
    names.length === 0 ? [library] : (await platforms()).filter((transport) => names.includes(transport.name))
  const remote = !context.settings.allowRemote && transports.find((transport) => transport.remote)
  if (remote)
    throw new GateError(`${remote.name} is on another machine, and gets load only with --allow-remote.`)
  return transports
}

/** The user's cases, and generated calls for each skill that has no case to itself. Writers come first. */
function candidatesOf(context: SuiteContext): MixCandidate[] {
  const { library, settings } = context
  const unknown = Object.keys(settings.load.skills).find((name) => !library.skill(name))
  if (unknown) throw new GateError(`load.skills names "${unknown}", which the library does not declare.`)
  const loadable = library.callable.filter((skill) => settings.load.skills[skill.name]?.weight !== 0)
  const byName = new Map(loadable.map((skill) => [skill.name, skill]))

  const covered = new Set<Skill>()
  const cases = context.cases.flatMap((userCase): MixCandidate[] => {
    const skills = userCase.steps.map((step) => byName.get(step.skill))
    if (!skills.every((skill) => skill !== undefined)) return []
    if (skills.length === 1 && userCase.steps[0]?.expect?.outcome !== 'refused')
      covered.add(skills[0] as Skill)
    return [{ skills, rehearse: (transport) => rehearseCase(context, transport, userCase, skills) }]
  })
  const generated = loadable
    .filter((skill) => !covered.has(skill))
    .map((skill): MixCandidate => ({
      skills: [skill],
      rehearse: (transport) => rehearseSkill(context, transport, skill),
    }))
  const writes = (candidate: MixCandidate): number => Number(candidate.skills.some(mayWrite))
  return [...cases, ...generated].sort((a, b) => writes(b) - writes(a))
}

/** Rehearses each candidate alone, and then each again after all the others have had their turn. */
async function rehearseAll(
  context: SuiteContext,
  transports: Transport[],
  candidates: MixCandidate[],
): Promise<Mix & { spoilt: boolean }> {
  const gaps: Gap[] = []
  const leaveOut = (transport: Transport, skill: string | undefined, why: string): void => {
    gaps.push({
      skill,
      reason: `left out of the mix${transport.platform ? ` on ${transport.name}` : ''}: ${why}`,
    })
  }
  const alone: Task[] = []
  for (const transport of transports) {
    for (const { skills, rehearse } of candidates) {
      context.signal.throwIfAborted()
      context.progress(`rehearsing ${skills[0]?.name}`)
      const rehearsed = await rehearse(transport)
      if (typeof rehearsed === 'string') leaveOut(transport, skills[0]?.name, rehearsed)
      else alone.push(rehearsed)
    }
  }

  const writers = alone.filter((task) => task.writes)
  for (const writer of writers) await writer.play()
  const tasks: Task[] = []
  for (const task of alone) {
    const answer = writers.length > 0 ? await whyNotRepeatable(task.play, 1) : undefined
    // A pool that a few calls have drained is for the gate to report.
    if (answer === undefined || blamesResources.test(answer)) tasks.push(task)
    else leaveOut(task.transport, task.skills[0], `other calls of the mix make it fail (${answer})`)
  }
  return { tasks, gaps, spoilt: tasks.length < alone.length }
}

/** Calls that are known to succeed over and over, and beside each other. Any failure under load is then real. */
export async function buildMix(context: SuiteContext): Promise<Mix> {
  const transports = await chooseTransports(context)
  const candidates = candidatesOf(context)
  const isDestructive = ({ skills }: MixCandidate): boolean =>
    skills.length === 1 && skills.some(looksDestructive)
  const destructive = candidates.filter(isDestructive)
  const others = candidates.filter((candidate) => !isDestructive(candidate))

  const whole = await rehearseAll(context, transports, [...destructive, ...others])
  if (!whole.spoilt || destructive.length === 0) return whole
  const { tasks, gaps } = await rehearseAll(context, transports, others)
  const reason = 'left out of the mix: it may destroy what other calls of the mix need'
  return { tasks, gaps: [...gaps, ...destructive.map(({ skills }) => ({ skill: skills[0]?.name, reason }))] }
}
