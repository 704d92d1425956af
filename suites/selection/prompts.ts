import { resolve } from 'node:path'
import { z } from 'zod'
import { distinct } from '../../harness/evidence/groups.ts'
import { checked } from '../../harness/system/checked.ts'
import { didYouMean } from '../../harness/evidence/did-you-mean.ts'
import { GateError } from '../../harness/core/errors.ts'
import { parseJson, type JsonObject } from '../../harness/core/json.ts'
import type { Settings } from '../../harness/core/settings/index.ts'
import { promptSchema } from '../../harness/core/settings/model.ts'
import type { Skill } from '../../harness/core/skill.ts'
import { clip, preview } from '../../harness/evidence/text.ts'
import { readData } from '../../harness/system/files.ts'
import { readLines } from '../../harness/system/lines.ts'

type WrittenPrompt = z.output<typeof promptSchema>

export interface Prompt {
  text: string
  /** `undefined` when no skill should be called. */
  skill: Skill | undefined
  args?: JsonObject
}

/** The skills that an agent would be shown: enabled, and each name once. */
export function offered(skills: readonly Skill[]): Skill[] {
  const enabled = skills.filter(({ disabled }) => !disabled)
  return distinct(enabled, ({ name }) => name)
}

async function readPromptFile(file: string): Promise<WrittenPrompt[]> {
  if (/\.(?:jsonl|ndjson)$/i.test(file))
    return (await readLines(file)).map(({ text, line }) => {
      const entry = parseJson(text)
      if (entry === undefined)
        throw new GateError(`Line ${line} of ${file} is not valid JSON: ${clip(text, 80)}`)
      return checked(promptSchema, entry, `Line ${line} of ${file}`)
    })
  const data = (await readData(file)) ?? []
  // YAML reads a dash with nothing after it as null.
  return checked(
    z.array(promptSchema),
    Array.isArray(data) ? data.filter((entry) => entry !== null) : data,
    file,
  )
}

function promptOf({ prompt: text, skill: name, args }: WrittenPrompt, skills: Map<string, Skill>): Prompt {
  const skill = name ? skills.get(name) : undefined
  if (skill || name == null || name.toLowerCase() === 'none') return { text, skill, args }
  throw new GateError(
    `The prompt ${preview(text)} expects "${name}", which is not an enabled skill.${didYouMean(name, [...skills.keys()])}`,
  )
}

/** The config's prompts, with files read in place. */
export async function readPrompts(
  { root, selection }: Settings,
  skills: readonly Skill[],
): Promise<Prompt[]> {
  const lists = await Promise.all(
    selection.prompts.map((entry) =>
      typeof entry === 'string' ? readPromptFile(resolve(root, entry)) : [entry],
    ),
  )
  const byName = new Map(skills.map((skill) => [skill.name, skill]))
  const prompts = lists.flat().map((written) => promptOf(written, byName))
  if (prompts.length === 0) throw new GateError('The files in selection.prompts hold no prompt.')
  return prompts
}
