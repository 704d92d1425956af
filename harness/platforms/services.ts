import type { Launcher } from '../core/launcher.ts'
import type { Settings } from '../core/settings/index.ts'
import { awaitCondition, conditionOf, requireFreePort } from './readiness.ts'
import { environmentOf, credentialsOf } from './credentials.ts'

export async function startEachService(launcher: Launcher, settings: Settings): Promise<void> {
  const { variables } = credentialsOf(launcher, settings)
  for (const [name, { command, cwd, env, ready }] of Object.entries(settings.services)) {
    const subject = `The service "${name}"`
    const options = { cwd, env: environmentOf(variables, env), role: 'service' as const }
    const condition = ready && conditionOf(ready, launcher, options)
    if (condition?.address) await requireFreePort(subject, condition.address)
    const child = launcher.start(command, options)
    const started = { description: 'it to start', holds: () => child.pid !== undefined }
    await awaitCondition(subject, condition ?? started, settings.startTimeout, child)
  }
}
