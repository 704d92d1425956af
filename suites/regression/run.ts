import { relative, resolve } from 'node:path'
import { GateError } from '../../harness/core/errors.ts'
import { shellWord } from '../../harness/evidence/text.ts'
import { checkAgainst } from './check.ts'
import type { Context } from './codes.ts'
import { Player } from './player.ts'
import { readSnapshots } from './store.ts'

/** With the options of this run that decide what is recorded. A variable's value may be a secret. */
function approvalCommand({ settings }: Context): string {
  const { overridden, target, root, configFile, env } = settings
  const given = (key: string, ...words: string[]): string[] => (overridden.includes(key) ? words : [])
  const here = (path: string): string => relative('.', resolve(root, path)) || '.'
  const each = (flag: string, values: readonly string[]): string[] => values.flatMap((value) => [flag, value])
  const variables = Object.entries(env).map(([name, value = '']) =>
    value === process.env[name] ? name : `${name}=${value}`,
  )
  const words = [
    ...(typeof target === 'string' ? given('target', /^https?:/i.test(target) ? target : here(target)) : []),
    ...(configFile && !here(configFile).startsWith('skillgate.config.')
      ? ['--config', here(configFile)]
      : []),
    ...given('snapshots', '--snapshots', here(settings.snapshots)),
    ...given('allow', ...each('--allow', settings.allow)),
    ...given('readOnly', ...each('--read-only', settings.readOnly)),
    ...given('skip', ...each('--skip', settings.skip)),
    ...given('python', '--python', settings.python ?? ''),
    ...given('env', ...each('--env', variables)),
    ...(typeof target === 'object' ? given('target', '--', ...target.command) : []),
  ]
  return ['skillgate', 'snapshot', ...words.map(shellWord)].join(' ')
}

export async function runRegression(context: Context): Promise<void> {
  const folder = resolve(context.settings.root, context.settings.snapshots)
  const { snapshots, uncovered } = await readSnapshots(folder)
  const command = approvalCommand(context)
  if (snapshots.length === 0)
    throw new GateError(`${folder} holds no snapshots. Record them with: ${command}`)
  await checkAgainst(context, new Player(context), {
    name: 'the snapshot',
    snapshots,
    uncovered,
    hint: (code) =>
      `${code === 'skill-not-recorded' ? 'Record it' : 'If that is meant, approve it'} with: ${command}`,
  })
}
