import type { FindingDraft } from '../../../harness/core/finding.ts'
import { clip, plural } from '../../../harness/evidence/text.ts'
import { type Code, codes, type Context } from '../codes.ts'
import { sortedJson } from '../sorted-json.ts'
import { type Contract, contractOf, type LockedSkill } from './lock-file.ts'
import { majorRise } from './versions.ts'

/** Compares the library's own contract with the locked one. Skills that are written the same cost nothing more. */
export async function checkContract(context: Context, locked: Contract): Promise<void> {
  const present = await contractOf(context)
  const skills = new Map(present.skills.map((skill) => [skill.name, skill]))
  const findings: FindingDraft<Code>[] = []
  for (const before of locked.skills) {
    const after = skills.get(before.name)
    skills.delete(before.name)
    context.count(1, before.name)
    if (!after) findings.push(removal(context, before))
    else if (sortedJson(before) !== sortedJson(after))
      findings.push(...(await import('./changes.ts')).changesBetween(before, after))
  }

  const rise = majorRise(locked.library, present.library)
  const isExcused = ({ code }: FindingDraft<Code>): boolean =>
    rise !== undefined && codes[code].severity === 'error' && code !== 'no-longer-read-only'
  const hint = `The major version rose ${rise}, which allows this. Run \`skillgate lock\` to record the release.`
  for (const finding of findings)
    context.report(isExcused(finding) ? { ...finding, severity: 'warning', hint } : finding)
  if (skills.size > 0)
    context.show({
      kind: 'note',
      text: `${plural(skills.size, 'new skill')}, unguarded until the next \`skillgate lock\`: ${clip([...skills.keys()].join(', '), 300)}.`,
    })
}

function removal({ library }: Context, { name }: LockedSkill): FindingDraft<Code> {
  const fate = library.skill(name) ? 'is now disabled' : 'is no longer declared'
  return { code: 'skill-removed', skill: name, message: `The skill is in the lock file, but ${fate}.` }
}
