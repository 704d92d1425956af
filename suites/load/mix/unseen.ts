import type { Field, SkillInputs } from '../../../harness/core/inputs.ts'
import { valueAt, type JsonObject } from '../../../harness/core/json.ts'
import { mayWrite } from '../../../harness/core/skill.ts'
import type { SuiteContext } from '../../../harness/core/suite.ts'
import { looksReadOnly } from '../../../harness/inference/effects.ts'
import { vary } from '../../../harness/schema/vary.ts'
import { sendTimed, type Sample, type Task } from './task.ts'

/** Gives some fields values that no other serial number gives. */
type ArgumentChange = (args: JsonObject, serial: number) => JsonObject
type Send = (args: JsonObject) => Promise<Sample>

/** From 1 to past the most calls of a search. It starts slowly, as work may double with each step of a number. */
const ladder = [1, 2, 4, 6, 8, 11, 14, 17, 20, 24, 28, 32, 40, 64, 256, 1024, 4096, 16_384, 65_536, 262_144]
const ladderMs = 5000
/** What a busy machine may add to any call. */
const slackMs = 250
/** Keeps a latitude or a price near where it was. */
const fraction = 1e-5

/** Whether calls still succeed and cost the same as the change grows. A number may be a count of things to make. */
async function isHarmless(change: ArgumentChange, base: JsonObject, send: Send): Promise<boolean> {
  const deadline = performance.now() + ladderMs
  const usual = await send(base)
  for (const serial of ladder) {
    const args = change(base, serial)
    if (args === base || performance.now() > deadline) return false
    const { succeeded, durationMs, outcome } = await send(args)
    const isLarger = outcome.text.length > 4 * usual.outcome.text.length + 200
    if (!succeeded || isLarger || durationMs > 4 * usual.durationMs + slackMs) return false
  }
  return true
}

/** For each number, and for all times together lest a range turn round: the changes to try, in order. */
function changesOfFigures(inputs: SkillInputs, fields: Field[], base: JsonObject): ArgumentChange[][] {
  const by =
    (step: number, own: Field[]): ArgumentChange =>
    (args, serial) =>
      vary(inputs, args, own, serial * step)
  const times = fields.filter(({ role }) => role === 'time')
  const numbers = fields.filter(
    ({ role, path }) => role === 'other' && typeof valueAt(base, path) === 'number',
  )
  return [
    ...(times.length > 0 ? [[by(1, times)]] : []),
    ...numbers.map((field) => [
      by(1, [field]),
      ...(field.types.includes('number') ? [by(fraction, [field])] : []),
    ]),
  ]
}

async function chooseChanges(
  inputs: SkillInputs,
  roles: string[],
  base: JsonObject,
  send: Send,
): Promise<ArgumentChange[]> {
  const filled = inputs.fields.filter(({ path }) => valueAt(base, path) !== undefined)
  const changes: ArgumentChange[] = []
  for (const candidates of changesOfFigures(inputs, filled, base)) {
    for (const change of candidates) {
      if (!(await isHarmless(change, base, send))) continue
      changes.push(change)
      break
    }
  }
  const texts = filled.filter(({ role }) => roles.includes(role))
  if (texts.length === 0) return changes
  const changeTexts: ArgumentChange = (args, serial) => vary(inputs, args, texts, serial)
  // Refusals may be cached too, but one of an unknown name must not keep new figures from the cache.
  return changes.length === 0 || (await send(changeTexts(base, 1))).succeeded
    ? [...changes, changeTexts]
    : changes
}

/** The same read with arguments that it has never had, if it has any to change. It may be refused. */
export async function withUnseenArguments(context: SuiteContext, task: Task): Promise<Task | undefined> {
  const skill = context.library.skill(task.skills[0] ?? '')
  const [base] = task.repeated.toSorted((a, b) => Object.keys(b).length - Object.keys(a).length)
  if (!skill || !base || !looksReadOnly(skill)) return undefined
  const send: Send = (args) => sendTimed(task.transport, { skill: skill.name, args })
  const roles = mayWrite(skill) ? ['text'] : ['text', 'id', 'email']
  const changes = await chooseChanges(context.inputs(skill), roles, base, send)
  if (changes.length === 0) return undefined
  let serial = 0
  const play = async (): Promise<Sample[]> => {
    serial++
    return [await send(changes.reduce((args, change) => change(args, serial), base))]
  }
  return { ...task, play }
}
