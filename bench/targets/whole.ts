// The catalogue with all that the suites ask for: a parser, bridges, a release, and a notebook for each 30 skills.
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { annotations, answer, catalogue, declarationOf, type Tool } from './catalogue.ts'

type Args = Record<string, unknown>
type Handled = Tool & { writes?: true; run(args: Args): unknown }

const { SKILLS = 30, DATA = '.', NARROWED } = process.env
const linesOf = (file: string): string[] =>
  existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : []

function notebook(index: number): Handled[] {
  const file = join(DATA, `notebook-${index}`)
  return [
    {
      name: `add_note_${index}`,
      description: `Adds a note to notebook ${index}.`,
      input: z.object({ text: z.string().min(1).max(200) }),
      writes: true,
      run({ text }) {
        appendFileSync(file, `${JSON.stringify(text)}\n`)
        return { saved: true }
      },
    },
    {
      name: `list_notes_${index}`,
      description: `Lists everything that notebook ${index} holds.`,
      input: z.object({}),
      run: () => ({ notes: linesOf(file).map((line): unknown => JSON.parse(line)) }),
    },
  ]
}

const notebooks = Array.from({ length: Number(SKILLS) / 30 }, (_, index) => notebook(index)).flat()
const locale = z.string().max(NARROWED ? 10 : 20)
const reads = catalogue(Number(SKILLS) - notebooks.length).map((tool): Handled => ({
  ...tool,
  input: tool.input.extend({ locale: locale.optional() }),
  run: answer,
}))
const tools = new Map([...reads, ...notebooks].map((tool) => [tool.name, tool]))

const textFields = new Set(['query', 'sort', 'since', 'locale', 'text'])

/** The command line and Discord send numbers, lists and objects as JSON in a string. */
function typed(fields: [name: string, value: unknown][]): Args {
  return Object.fromEntries(
    fields.map(([name, value]) => [
      name,
      typeof value !== 'string' || textFields.has(name) ? value : JSON.parse(value),
    ]),
  )
}

export default {
  version: `1.${linesOf(join(DATA, 'release')).length}.0`,
  skills: (): object[] =>
    [...tools.values()].map((tool) => ({
      ...declarationOf(tool),
      annotations: { ...annotations, readOnlyHint: !tool.writes },
    })),
  call(name: string, args: unknown): unknown {
    const tool = tools.get(name)
    if (!tool) return { error: 'There is no such skill. Pick one of those that are listed.' }
    const parsed = tool.input.safeParse(args)
    return parsed.success ? tool.run(parsed.data) : { error: z.prettifyError(parsed.error) }
  },
  parseArguments: (text: string): unknown => z.looseObject({}).parse(JSON.parse(text)),
  bridges: {
    web: (body: Args): Args => body,
    slack: ({ text }: { text: string }): unknown => JSON.parse(text),
    cli: (words: string[]): Args =>
      typed(words.map((word) => [word.slice(2, word.indexOf('=')), word.slice(word.indexOf('=') + 1)])),
    discord: ({ data }: { data: { options?: { name: string; value: unknown }[] } }): Args =>
      typed((data.options ?? []).map(({ name, value }) => [name, value])),
  },
}
