import type { Transport } from '../../harness/cases/transports.ts'
import { playCase } from '../../harness/cases/index.ts'
import type { Exchange } from '../../harness/core/call.ts'
import type { Case } from '../../harness/core/settings/cases.ts'
import type { Skill } from '../../harness/core/skill.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'
import { distinct } from '../../harness/evidence/groups.ts'
import { looksDestructive, looksReadOnly } from '../../harness/inference/effects.ts'

/** A case or a generated call that is put to every version. */
export interface Probe {
  steps: Case['steps']
  reads: boolean
  /** A further call to a skill that has a probe already. A costly transport is spared it. */
  extra: boolean
}

export interface Reply extends Exchange {
  /** The same for the same step of the same probe through the same transport. */
  key: string
  transport: Transport
  probe: Probe
}

export type Which = 'reads' | 'writes'

const mostCallsPerSkill = 5

async function generatedProbes(context: SuiteContext, skill: Skill): Promise<Probe[]> {
  const known = (await context.knowledge.successes(skill)).slice(0, 2)
  const reads = looksReadOnly(skill)
  const inputs = context.inputs(skill)
  const candidates = reads
    ? [...known, ...inputs.plausible(2), ...inputs.valid(known[0]).map(({ args }) => args)]
    : known.slice(0, 1)
  const calls = distinct(candidates)
    .slice(0, mostCallsPerSkill)
    .map((args) => ({ skill: skill.name, args }))
  // A read that hangs or crashes is for other suites, and would cost its deadline in every look.
  const outcomes = reads ? await context.library.callEach(calls) : []
  return calls
    .filter((_, at) => outcomes[at]?.kind !== 'timed-out' && outcomes[at]?.kind !== 'crashed')
    .map((call, at) => ({ steps: [call], reads, extra: at > 0 }))
}

/** No generated call is destructive, as it could take away the data that the drill must find again. */
export async function chooseProbes(context: SuiteContext): Promise<Probe[]> {
  const isRead = (name: string): boolean => {
    const skill = context.library.skill(name)
    return skill !== undefined && looksReadOnly(skill)
  }
  // With no expectations, a case goes on to its end on a version that answers otherwise.
  const probes = context.cases.map(({ steps }): Probe => ({
    steps: steps.map(({ skill, args, as }) => ({ skill, args, as })),
    reads: steps.every((step) => isRead(step.skill)),
    extra: false,
  }))
  for (const skill of context.library.callable) {
    if (!looksDestructive(skill)) probes.push(...(await generatedProbes(context, skill)))
  }
  return probes
}

export async function playProbes(
  probes: Probe[],
  transports: Iterable<Transport>,
  which: Which,
): Promise<Reply[]> {
  const replies: Reply[] = []
  for (const transport of transports) {
    for (const [at, probe] of probes.entries()) {
      if (probe.reads !== (which === 'reads') || (probe.extra && transport.costly)) continue
      for (const [step, { call, outcome }] of (await playCase(probe, transport.call)).entries())
        replies.push({ key: `${transport.name} ${at} ${step}`, transport, probe, call, outcome })
    }
  }
  return replies
}
