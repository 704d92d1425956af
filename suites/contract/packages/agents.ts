import type { PackageAudit } from '../../../harness/core/package.ts'
import { providerNames, type ProviderName } from '../../../harness/core/settings/contract.ts'
import { providerSigns } from '../../../harness/lexicon/machine/syntax.ts'
import { audienceOf, type Audience } from '../providers/index.ts'

/** The providers whose rules hold for an agent, as a manifest names it. */
export function providersOf(agent: string): ProviderName[] {
  const name = agent.toLowerCase()
  const exact = providerNames.find((provider) => provider === name)
  if (exact) return [exact]
  const isEvery = /^(?:\*|all|any|universal)$/.test(name)
  return providerSigns.filter(([, sign]) => isEvery || sign.test(name)).map(([provider]) => provider)
}

export function agentsClaimedBy(audit: PackageAudit): string[] {
  return audit.kind === 'package' && audit.manifest.ok ? audit.manifest.value.agents : []
}

/** By label, the audience of each package that claims agents: those, and the providers of the config. */
export function audiencesOfPackages(
  packages: readonly PackageAudit[],
  configured: readonly ProviderName[] = [],
): Map<string | undefined, Audience> {
  return new Map(
    packages.flatMap((audit) => {
      const claimed = agentsClaimedBy(audit).flatMap(providersOf)
      return claimed.length > 0 ? [[audit.label, audienceOf([...claimed, ...configured])]] : []
    }),
  )
}
