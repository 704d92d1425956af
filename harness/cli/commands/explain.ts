import type { SettingsSource } from '../../config/read.ts'
import { GateError } from '../../core/errors.ts'
import type { CodeInfo } from '../../core/finding.ts'
import { didYouMean } from '../../evidence/did-you-mean.ts'
import type { Command } from '../command.ts'
import { sharedFlags } from '../flags.ts'

type CodeEntry = CodeInfo & { suite: string; code: string }

const findingId = /^[\da-f]{10}$/

function listCodes(entries: readonly CodeEntry[]): string {
  return entries.map(({ suite, code, title }) => `${suite.padEnd(13)}${code.padEnd(32)} ${title}`).join('\n')
}

function explainCode(name: string, entries: readonly CodeEntry[]): string {
  const entry = entries.find(({ code }) => code === name)
  if (!entry) {
    const codes = entries.map(({ code }) => code)
    throw new GateError(
      `There is no code "${name}".${didYouMean(name, codes)} "skillgate explain" lists them.`,
    )
  }
  const { code, title, suite, severity, meaning, fix } = entry
  return `${code}: ${title}\nSuite: ${suite}. Severity: ${severity}.\n\n${meaning}\n\nFix: ${fix}`
}

async function explainFinding(
  id: string,
  source: SettingsSource,
  entries: readonly CodeEntry[],
): Promise<string> {
  const { chooseFindings } = await import('../../adoption/choose.ts')
  const { lastReport } = await import('../../engine/stored-report.ts')
  const { renderFinding } = await import('../../reporters/terminal/finding.ts')
  const findings = chooseFindings((await lastReport(source)).report, [id])
  const meanings = entries.filter(({ code }) => findings.some((finding) => finding.code === code))
  return [...findings.map(renderFinding), ...meanings.map(({ meaning }) => meaning)].join('\n\n')
}

async function explain(topic: string | undefined, source: SettingsSource): Promise<string> {
  const { allCodes } = await import('../../engine/codes.ts')
  if (topic === undefined) return listCodes(allCodes)
  return findingId.test(topic) ? explainFinding(topic, source, allCodes) : explainCode(topic, allCodes)
}

export const explainCommand: Command = {
  usage: 'explain [code or id]',
  summary: 'Say what a code means and how to fix it, show a finding or cause in full, or list every code',
  flags: sharedFlags('config', 'out'),
  examples: ['skillgate explain raw-error', 'skillgate explain 3f9c2a71d0'],
  async run({ positionals: [topic], source }) {
    process.stdout.write(`${await explain(topic?.toLowerCase(), source)}\n`)
    return 0
  },
}
