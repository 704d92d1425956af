import { relative, resolve } from 'node:path'
import { GateError } from '../../core/errors.ts'
import type { Settings } from '../../core/settings/index.ts'
import { plural, printable } from '../../evidence/text.ts'
import type { Entry } from '../../traffic/archive.ts'
import type { Command } from '../command.ts'

async function played(settings: Settings): Promise<Entry[]> {
  if (settings.cases.length === 0)
    throw new GateError('record plays your cases, and there are none. Add some, or import a file with --har.')
  if (settings.allowHosts.length === 0)
    throw new GateError('record needs a host that your cases may reach. Name it with --allow-host.')
  const { withSession } = await import('../../engine/with-session.ts')
  const { maskEntries } = await import('../../traffic/mask.ts')
  const { recordCases } = await import('../../traffic/record.ts')
  const { terminalHooks } = await import('../hooks.ts')
  return withSession(
    { ...settings, hostBudget: 0 },
    async (context) => maskEntries(await recordCases(context), context.secrets.mask),
    terminalHooks(),
  )
}

async function imported(file: string, settings: Settings): Promise<Entry[]> {
  const { secretsOf } = await import('../../engine/secret-sources.ts')
  const { hostOf } = await import('../../http/requests.ts')
  const { anyOf, globSource, splitOrigin } = await import('../../instruments/patterns.ts')
  const { readArchive } = await import('../../traffic/archive.ts')
  const { maskEntries } = await import('../../traffic/mask.ts')
  const hosts = settings.allowHosts.map((host) => globSource(splitOrigin(host).host))
  const wanted = new RegExp(hosts.length > 0 ? anyOf(hosts) : '', 'i')
  const entries = maskEntries(await readArchive(file), secretsOf(settings).mask)
  return entries.filter(({ request }) => wanted.test(hostOf(request)))
}

export const recordCommand: Command = {
  usage: 'record [target] [-- command...]',
  summary: "Store your cases' traffic with an allowed host, to replay it offline",
  examples: ['skillgate record --allow-host api.example.com', 'skillgate record --har session.har'],
  gate: 'target',
  flags: [
    { usage: '--har <file>', type: 'path', description: 'Mask and store this HAR file, and play no case' },
  ],
  async run({ flags, source }) {
    const { loadSettings } = await import('../../config/index.ts')
    const { trafficFile } = await import('../../core/settings/upstream.ts')
    const { splitUrl } = await import('../../http/requests.ts')
    const { packageFile, readData, writeText } = await import('../../system/files.ts')
    const { archiveText } = await import('../../traffic/archive.ts')

    const settings = await loadSettings(source)
    const entries = await (typeof flags.har === 'string' ? imported(flags.har, settings) : played(settings))
    if (entries.length === 0)
      throw new GateError(
        `Nothing was stored, as no request was answered by ${settings.allowHosts.join(', ') || 'any host'}.`,
      )
    const file = resolve(settings.root, trafficFile)
    const { version } = (await readData(packageFile('package.json'))) as { version: string }
    await writeText(file, archiveText(entries, version))
    const origins = new Set(entries.map(({ request }) => splitUrl(request.url).origin))
    const stored = `Stored ${plural(entries.length, 'request')} to ${[...origins].join(', ')} in ${relative('.', file)}.`
    process.stdout.write(
      `${printable(stored)}\nRuns now replay them offline. Credentials are masked; read the answers for personal data before you commit it.\n`,
    )
    return 0
  },
}
