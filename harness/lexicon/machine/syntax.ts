// Words of SQL, shells, addresses and file names, which are the same whatever language a library speaks.
import type { ProviderName } from '../../core/settings/contract.ts'

export const reservedName = /\.(?:invalid|test|example)\.?(?![\w.-])/i

export const hostsInText =
  /(?:\/\/(?:[^\s/@]{0,64}@)?)(\[[^\]]*\]|[\w.-]+)|@([\w-]+\.[\w.-]+)|(?<![\w.])(\d+\.\d+\.\d+\.\d+)|(?<![\w-])([\w-]+\.(?:com|org|net|io|dev|ai|edu|gov)|localhost)(?![\w.-])/gi

/** A skill that only reads may reach a real database, and may not be as harmless as it says. */
export const programThatWrites =
  /\bfile:|\b(rm|rmdir|sudo|kill|shutdown|mkfs|dd|curl|wget)\s|\b(drop|truncate|alter)\s+(table|database)|\b(delete\s+from|insert\s+into|create\s+table)|\bupdate\s+\S+\s+set\b/i

export const opensStatement = /^\s*(?:SELECT|CREATE TABLE|INSERT INTO|WITH) /

/** Captures a table's name and its columns. */
export const tableDefinition =
  /CREATE TABLE (?:IF NOT EXISTS )?["`[]?([\w.]+)["`\]]?\s*\(((?:[^()\0]|\([^()]*\)){1,2000})\)/gi

export const illustrativeFile =
  /\.(?:mdx?|txt|rst|example|sample)$|(?:^|[/._-])(?:tests?|spec|fixtures?|examples?)[/._-]/i

/** The names by which a manifest may mean each provider. */
export const providerSigns: [ProviderName, RegExp][] = [
  ['openai', /openai|gpt|codex/],
  ['anthropic', /anthropic|claude/],
  ['gemini', /gemini|google|vertex/],
]

export const sampleFile = /example|sample|template|dist$/i

export const opensFunction = /\b(?:def|lambda|function)\b|=>|\)\s*\{/g
