import { GateError } from '../core/errors.ts'
import type { Instruments } from '../core/instruments.ts'
import type { Launcher } from '../core/launcher.ts'
import type { Settings } from '../core/settings/index.ts'

/** `currentSkill` names the skill that is being called, for outbound requests. */
export async function openInstruments(
  _settings: Settings,
  _expand: Launcher['expand'],
  _currentSkill: () => string | undefined,
): Promise<Instruments> {
  const notBuilt = (): never => {
    throw new GateError('The instruments are not built yet.')
  }
  return {
    environment: () => ({}),
    attached: () => false,
    guard() {},
    takeConnections: () => [],
    upstreams: { record: notBuilt, withFault: notBuilt },
    retainedMemory: notBuilt,
    async close() {},
  }
}
