import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { loadSettings } from '../../config/index.ts'
import { configNames, type SettingsSource } from '../../config/read.ts'
import { GateError, messageOf } from '../../core/errors.ts'
import type { RunHooks } from '../../engine/run-state.ts'
import { withSession } from '../../engine/with-session.ts'
import { plural } from '../../evidence/text.ts'
import { writeText } from '../../system/files.ts'
import { describeTarget } from '../../system/target.ts'
import { findCandidates } from './candidates.ts'
import { casesFile, casesText, configText } from './starter-files.ts'
import { workflowTexts } from './workflows.ts'

const maxTried = 5

interface Survey {
  summary: string
  files: Record<string, string>
  /** No skill may be called until the user allows one. */
  needsAllow: boolean
}

/** Starts a candidate, calling no skill, and drafts the files that fit it. */
async function survey(source: SettingsSource, target: unknown, hooks: RunHooks): Promise<Survey> {
  const settings = await loadSettings({ configFile: false, overrides: { ...source.overrides, target } })
  return withSession(
    settings,
    (context) => {
      const { skills, callable, abilities, info } = context.library
      if (skills.length === 0 && !info.packages?.length) throw new GateError('It declares no skills.')
      return {
        summary: `Found ${context.secrets.mask(describeTarget(settings.target))}, with ${plural(skills.length || (info.packages?.length ?? 0), 'skill')}.`,
        files: {
          'skillgate.config.ts': configText(source.overrides, context),
          ...(abilities.call ? { [casesFile]: casesText(context) } : {}),
        },
        needsAllow: abilities.call && callable.length === 0,
      }
    },
    hooks,
  )
}

async function findLibrary(source: SettingsSource, hooks: RunHooks): Promise<Survey> {
  if (source.overrides.target) return survey(source, source.overrides.target, hooks)
  const failures: string[] = []
  for (const target of findCandidates(process.cwd()).slice(0, maxTried)) {
    try {
      return await survey(source, target, hooks)
    } catch (error) {
      if (hooks.signal?.aborted) throw error
      failures.push(`\n  ${describeTarget(target)}: ${messageOf(error).split('\n')[0]}`)
    }
  }
  const tried = failures.length > 0 ? `\nThese looked like one:${failures.join('')}` : ''
  throw new GateError(
    `No skill library was found here. Name it: "skillgate init ./tools.ts", or "skillgate init -- node server.js".${tried}`,
  )
}

function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder))
}

function nextSteps(root: string, needsAllow = false): string[] {
  const repository = repositoryOf(root) ?? root
  const steps = [
    needsAllow && 'In skillgate.config.ts, uncomment the skills that are safe to call.',
    'Gate the library:  npx skillgate run',
    'Record its contract for the drift check, and commit the file:  npx skillgate lock',
    'Add reports/ to .gitignore.',
    repository !== root &&
      `GitHub reads only ${join(repository, '.github')}. Move the workflows there, and set their working-directory.`,
  ]
  return ['Next:', ...steps.filter(Boolean).map((step, at) => `  ${at + 1}. ${step}`)]
}

/** Writes a config, example cases and workflows into the current folder, overwriting nothing. Returns what to tell the user. */
export async function initProject(source: SettingsSource, hooks: RunHooks): Promise<string[]> {
  const root = process.cwd()
  const config = configNames.find((name) => existsSync(join(root, name)))
  const found = config ? undefined : await findLibrary(source, hooks)
  const lines = [found?.summary ?? `kept   ${config}`]
  for (const [path, text] of Object.entries({ ...found?.files, ...(await workflowTexts(root)) })) {
    const exists = existsSync(join(root, path))
    if (!exists) await writeText(join(root, path), text)
    lines.push(`${exists ? 'kept ' : 'wrote'}  ${path}`)
  }
  return [...lines, '', ...nextSteps(root, found?.needsAllow)]
}
