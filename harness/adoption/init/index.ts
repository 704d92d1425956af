import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { loadSettings } from '../../config/index.ts'
import { configNames, type SettingsSource } from '../../config/read.ts'
import { GateError } from '../../core/errors.ts'
import { mapStrings } from '../../core/json.ts'
import { RunState, type RunHooks } from '../../engine/run-state.ts'
import { Session } from '../../engine/session.ts'
import { withSession } from '../../engine/with-session.ts'
import { plural, shellWord } from '../../evidence/text.ts'
import { writeText } from '../../system/files.ts'
import { repositoryOf } from '../../system/project-files.ts'
import { urlOf, type Candidate, type Target } from './candidate.ts'
import { findCandidates, firstThatStarts } from './search.ts'
import { allowedAtFirst, casesFile, casesText, configText } from './starter-files.ts'
import { draftWorkflows } from './workflows.ts'

const mostSuggested = 5

const wordsOf = (target: Target): string =>
  typeof target === 'string' ? target : target.command.map(shellWord).join(' ')
const initCommandFor = (target: Target): string =>
  `skillgate init ${typeof target === 'string' ? shellWord(target) : `-- ${wordsOf(target)}`}`

interface Survey {
  summary: string
  files: Record<string, string>
  allowStep?: string
}

/** Starts a candidate, calling no skill, and drafts the files that fit it. */
async function survey(
  source: SettingsSource,
  candidate: Candidate,
  hooks: RunHooks & { isGuess?: boolean },
): Promise<Survey> {
  const own = { ...candidate.settings, target: candidate.target }
  const given = Array.isArray(source.overrides.env) ? source.overrides.env.map(String) : []
  const isGiven = (name: string): boolean => given.some((entry) => entry.split('=')[0] === name)
  const variables = Object.entries(candidate.env ?? {}).filter(([name]) => !isGiven(name))
  const entries = variables.map((entry) => entry.join('='))
  const overrides = { ...own, ...source.overrides, env: [...entries, ...given] }
  const settings = await loadSettings({ configFile: false, overrides })
  return withSession(
    settings,
    (context) => {
      const { skills, callable, abilities, info } = context.library
      if (skills.length === 0 && !info.packages?.length) throw new GateError('It declares no skills.')
      const allowed = allowedAtFirst(context)
      return {
        summary: `Found ${wordsOf(mapStrings(settings.target as Target, context.secrets.mask))}, with ${plural(skills.length || (info.packages?.length ?? 0), 'skill')}.`,
        files: {
          'skillgate.config.ts': configText(source.overrides, { ...own, env: entries }, context),
          ...(abilities.call ? { [casesFile]: casesText(context) } : {}),
        },
        allowStep:
          allowed.length > 0
            ? `In skillgate.config.ts, look over "allow". It names ${plural(allowed.length, 'skill')}, whose writes are thrown away.`
            : abilities.call && callable.length < skills.length
              ? 'In skillgate.config.ts, uncomment the skills that are safe to call.'
              : undefined,
      }
    },
    hooks,
  )
}

/** A guess may be a script that does harm as it loads, so it is started only where that can be thrown away. */
async function lackOfContainment({ overrides }: SettingsSource): Promise<string | undefined> {
  const settings = await loadSettings({ configFile: false, overrides })
  if (settings.disposable.includes('*')) return undefined
  const session = await Session.create(new RunState(settings, {}))
  await session.close()
  return session.sandbox.lack
}

async function findLibrary(source: SettingsSource, hooks: RunHooks): Promise<Survey> {
  const named = source.overrides.target as Target | undefined
  if (named) return survey(source, { target: named }, hooks)
  const candidates = findCandidates(process.cwd())
  const lack = candidates.length > 0 && (await lackOfContainment(source))
  if (lack) {
    const commands = candidates
      .filter((candidate) => !urlOf(candidate))
      .slice(0, mostSuggested)
      .map(({ target }) => `\n  ${initCommandFor(target)}`)
    throw new GateError(
      `init starts nothing that you have not named, since ${lack}. Name the library, with one of these if it fits:${commands.join('')}`,
    )
  }
  return firstThatStarts(
    candidates,
    async (candidate, failures) => {
      const found = await survey(source, candidate, {
        ...hooks,
        isGuess: typeof candidate.target === 'string',
      })
      return { ...found, summary: (failures && `These would not start:${failures}\n`) + found.summary }
    },
    hooks.signal,
  )
}

function nextSteps(root: string, secrets: string[], allowStep?: string): string[] {
  const repository = repositoryOf(root) ?? root
  const steps = [
    allowStep,
    'Gate the library:  npx skillgate run',
    'Record what it does today, so that a change fails, and commit the folder:  npx skillgate snapshot',
    'Record its contract for the drift check, and commit the file:  npx skillgate lock',
    'Add reports/ to .gitignore.',
    secrets.length > 0 && `For the workflows, set these repository secrets: ${secrets.join(', ')}.`,
    repository !== root && `GitHub reads only ${join(repository, '.github')}. Move the workflows there.`,
  ]
  return ['Next:', ...steps.filter(Boolean).map((step, at) => `  ${at + 1}. ${step}`)]
}

/** Writes a config, example cases and workflows into the current folder, overwriting nothing. Returns what to tell the user. */
export async function initProject(source: SettingsSource, hooks: RunHooks): Promise<string[]> {
  const root = process.cwd()
  const config = configNames.find((name) => existsSync(join(root, name)))
  const found = config ? undefined : await findLibrary(source, hooks)
  const lines = [found?.summary ?? `kept   ${config}`]
  async function write(files: Record<string, string>): Promise<void> {
    for (const [path, text] of Object.entries(files)) {
      const exists = existsSync(join(root, path))
      if (!exists) await writeText(join(root, path), text)
      lines.push(`${exists ? 'kept ' : 'wrote'}  ${path}`)
    }
  }
  await write(found?.files ?? {})
  const { texts, secrets } = await draftWorkflows(root)
  await write(texts)
  return [...lines, '', ...nextSteps(root, secrets, found?.allowStep)]
}
