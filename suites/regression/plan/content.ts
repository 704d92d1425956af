import type { ContentRequest } from '../../../harness/core/call.ts'
import { forEachLeaf, isObject, valueAt } from '../../../harness/core/json.ts'
import type { SequenceStep } from '../../../harness/core/sequence.ts'
import type { Skill } from '../../../harness/core/skill.ts'
import { contentOf, withArgument } from '../../../harness/sequence/index.ts'
import { nameOf, resources, type RecordedSequence } from '../format.ts'
import type { Player } from '../player.ts'
import { asRecorded, isRecordable, worked, type Chain } from './chain.ts'
import { sentIn } from './neighbours.ts'
import { substanceOf } from './subject.ts'

const mostResources = 8
const mostOfEachKind = 20
const mostValues = 8

/** An MCP server's resources, on the chain's state. */
export async function readResources({ context }: Player, chain: Chain): Promise<RecordedSequence[]> {
  const list = context.library.info.mcp && (await chain.attempt({ skill: resources, args: {} }, 'read'))
  const uris = list && worked(list) ? Object.keys(list.behaviour.answer ?? {}) : []
  if (!list || uris.length === 0) return []
  const reads = [list]
  for (const uri of uris.slice(0, mostResources))
    reads.push(await chain.attempt({ skill: resources, args: { uri } }, 'read'))
  return [{ steps: [...chain.steps], reads: reads.filter(isRecordable).map(asRecorded) }]
}

/** `parameters` are in the form of a prompt's arguments. */
function asSkill(name: string, declared: unknown, parameters: unknown): Skill {
  const fields = [parameters].flat().filter(isObject)
  const properties = fields.map((field) => [
    field.name,
    { type: 'string', description: String(field.description ?? '') },
  ])
  return {
    name,
    description: String(valueAt(declared, ['description']) ?? ''),
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(properties),
      required: fields.flatMap((field) => (field.required ? String(field.name) : [])),
    },
    annotations: { readOnlyHint: true },
    examples: [],
    disabled: false,
    declaration: {},
  }
}

/** By RFC 6570. Those of a query may be left out. */
const variablesOf = (template: string): unknown[] =>
  [...template.matchAll(/\{([+#./;?&]?)([^}]+)\}/g)].flatMap(([, operator, names]) =>
    names!
      .split(',')
      .map((name) => ({ name: name.replace(/\*$|:\d+$/, ''), required: !/[?&]/.test(operator!) })),
  )

/** The prompts and resource templates of an MCP server that skillgate started, each as a skill that reads. */
export async function contentSkills({ context: { library } }: Player): Promise<Skill[]> {
  if (!library.info.mcp || library.pids().length === 0) return []
  const listed = async (method: ContentRequest['method']): Promise<[string, unknown][]> => {
    const outcome = await library.send({ kind: 'content', method })
    return Object.entries(outcome.kind === 'ok' ? (outcome.value as object) : {}).slice(0, mostOfEachKind)
  }
  return [
    ...(await listed('prompts/list')).map(([name, prompt]) =>
      asSkill(nameOf('prompt', name), prompt, valueAt(prompt, ['arguments'])),
    ),
    ...(await listed('resources/templates/list')).map(([uri, template]) =>
      asSkill(nameOf('resource', uri), template, variablesOf(uri)),
    ),
  ]
}

/** The search does not know these skills, so each argument tries what the world was sent and what it answered. */
export async function baseInWorld(player: Player, world: Chain, skill: Skill): Promise<SequenceStep> {
  const [args = {}] = player.context.inputs(skill).plausible(1)
  const held: [name: unknown, value: unknown, from?: Parameters<typeof withArgument>[3]][] = []
  for (const [step, { outcome }] of world.tried.entries())
    forEachLeaf(world.contract(contentOf(outcome)), (leaf, path) => {
      if (['string', 'number'].includes(typeof leaf) && /^\S{1,80}$/.test(String(leaf)))
        held.push([path.at(-1), leaf, { step, path }])
    })
  held.unshift(['', 3], ...sentIn(world.steps))

  let best = await world.attempt({ skill: skill.name, args: world.contract(args) }, 'read')
  for (const field of Object.keys(args)) {
    const isNamesake = ([name]: (typeof held)[number]): number =>
      Number(name !== '' && field.endsWith(String(name)))
    const ofEachName = held.filter(([name], at) => held.findIndex(([other]) => other === name) === at)
    for (const [, value, from] of ofEachName
      .sort((a, b) => isNamesake(b) - isNamesake(a))
      .slice(0, mostValues)) {
      const tried = await world.attempt(withArgument(best.step, [field], String(value), from), 'read')
      if (substanceOf(tried) > substanceOf(best) + 0.5) best = tried
    }
  }
  return best.step
}
