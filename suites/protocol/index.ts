import { builtInPlatforms } from '../../harness/core/settings/platform.ts'
import { defineSuite } from '../../harness/core/suite.ts'
import { configuredPlatforms } from '../../harness/platforms/configured.ts'
import { codes } from './codes.ts'

export const protocolSuite = defineSuite({
  name: 'protocol',
  codes,
  unavailable({ library, settings }) {
    const configured = configuredPlatforms(settings)
    if (library.info.mcp || builtInPlatforms.some((name) => configured.includes(name))) return undefined
    return 'the target is no MCP server, and the config starts no "platforms"'
  },
  run: async (context) => (await import('./run.ts')).run(context),
})
