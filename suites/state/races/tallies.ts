// Races that are judged by counters, balances and the lengths of lists: n writes must move them by n steps.
import type { Outcome } from '../../../harness/core/call.ts'
import type { Field } from '../../../harness/core/inputs.ts'
import { isObject } from '../../../harness/core/json.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { roleOf } from '../../../harness/inference/effects.ts'
import {
  type CallTemplate,
  draft,
  type Draft,
  isKey,
  marked,
  send,
  type Survey,
  type Write,
  writeOne,
} from '../../../harness/inference/read-backs/index.ts'
import { bookkeeping } from '../../../harness/lexicon/ignore-rules.ts'
import { isBusy } from '../../../harness/oracle/classifier.ts'
import { dataOf } from '../../../harness/oracle/data.ts'
import type { StateContext } from '../context.ts'
import { read, type Reading } from '../readings.ts'
import { type Loss, type Race, several } from './race.ts'

/** A number in a read's answer that each write moves by the same step. */
interface Gauge {
  template: CallTemplate
  place: string
  step: number
}

type Numbers = Map<CallTemplate, Reading<CallTemplate> & { numbers: Map<string, number> }>

const templatesPerReader = 3
const maxReaders = 3
const longestTallied = 50_000

/** The answer's quantities by place. The place of a length or of a figure in text holds `#`. */
function numbersIn(outcome: Outcome): Map<string, number> {
  const numbers = new Map<string, number>()
  const visit = (value: unknown, place: string): void => {
    if (typeof value === 'number' && Math.abs(value) < 1e9) numbers.set(place, value)
    else if (typeof value === 'string') {
      if (value.includes('\n')) numbers.set(`${place}#lines`, value.split('\n').length)
      const figures =
        bookkeeping.from(value).match(/(?:(?<![\w#.])-?|(?<=\bx))\d+(?:,\d{3})*(?:\.\d+)?(?!\w)/g) ?? []
      figures
        .slice(0, 20)
        .forEach((figure, at) => numbers.set(`${place}#${at}`, Number(figure.replaceAll(',', ''))))
    } else if (Array.isArray(value)) {
      numbers.set(`${place}#length`, value.length)
      value.forEach((item, index) => visit(item, `${place}[${index}]`))
    } else if (isObject(value)) {
      for (const key of Object.keys(value))
        if (!bookkeeping.covers(key) && !/(?:^|_)id$|Id$/.test(key)) visit(value[key], `${place}.${key}`)
    }
  }
  if (outcome.text.length <= longestTallied) visit(dataOf(outcome), '')
  return numbers
}

async function readNumbers(
  context: StateContext,
  gauges: readonly Pick<Gauge, 'template'>[],
  write: Write,
): Promise<Numbers> {
  const readings = await read(context, [...new Set(gauges.map(({ template }) => template))], [write])
  return new Map(
    readings.map((reading) => [reading.view, { ...reading, numbers: numbersIn(reading.answer) }]),
  )
}

function riseOf({ template, place }: Omit<Gauge, 'step'>, before: Numbers, after: Numbers): number {
  return Number(after.get(template)?.numbers.get(place)) - Number(before.get(template)?.numbers.get(place))
}

/** The numbers that two writes move alike, and that stand still between them. */
async function findGauges(
  context: StateContext,
  { tried }: Survey,
  first: Write,
  [one, two]: Draft[],
): Promise<Gauge[]> {
  if (!one || !two) return []
  // A skill whose name says neither "read" nor "write" may itself move the numbers.
  const plain = tried.filter(({ skill }) => roleOf(skill) === 'reads')
  const candidates = [...groupBy(plain.length > 0 ? plain : tried, ({ skill }) => skill).values()]
    .flatMap((templates) => templates.slice(0, templatesPerReader))
    .map((template) => ({ template }))
  const start = await readNumbers(context, candidates, first)
  await send(context, one)
  const counting = candidates.filter(({ template }) => start.get(template)?.numbers.size)
  const middle = await readNumbers(context, counting, first)
  const moved = [...middle]
    .flatMap(([template, { numbers }]) =>
      [...numbers.keys()].map((place) => ({
        template,
        place,
        step: riseOf({ template, place }, start, middle),
      })),
    )
    .filter(({ step }) => Math.abs(step) > 0)
  if (moved.length === 0) return []
  const idle = await readNumbers(context, moved, first)
  await send(context, two)
  const end = await readNumbers(context, moved, first)
  return moved.filter(
    (gauge) =>
      riseOf(gauge, middle, idle) === 0 && Math.abs(riseOf(gauge, idle, end) / gauge.step - 1) <= 1e-6,
  )
}

async function talliesVarying(
  context: StateContext,
  writer: Survey,
  contents: readonly Field[],
): Promise<Race | undefined> {
  const first = await writeOne(context, writer)
  if (!first) return undefined
  const repeat = async (): Promise<Draft> => marked(context, first, contents)
  const next =
    (await send(context, await repeat())).outcome.kind === 'ok' ? repeat : () => draft(context, writer)
  const moving = await findGauges(context, writer, first, await several(2, next))
  // A reader that shows markers is raced and watched already, unless it also keeps a total.
  const news = moving.filter(
    ({ template, place }) =>
      !writer.views.some(({ skill }) => skill === template.skill) || !/[#[]/.test(place),
  )
  const readers = [...new Set(news.map(({ template }) => template.skill.name))]
  const gauges = news.filter(({ template }) => readers.indexOf(template.skill.name) < maxReaders)
  if (gauges.length === 0) return undefined
  if (readers.length > maxReaders)
    context.notChecked({
      skill: writer.skill.name,
      reason: `its writes at once were not counted in ${readers.slice(maxReaders).join(', ')}, but in ${maxReaders} other reads`,
    })
  const known = context.gauges.get(writer.skill.name) ?? []
  context.gauges.set(writer.skill.name, [...new Set([...known, ...gauges.map(({ template }) => template)])])
  return {
    readers: readers.slice(0, maxReaders),
    async prepare(size, fit) {
      const watched = gauges.filter(({ template }) => fit.has(template.skill.name))
      const drafts = await several(size, next)
      const before = await readNumbers(context, watched, first)
      const losses = async ({ length }: Write[]): Promise<Loss[]> => {
        const after = await readNumbers(context, watched, first)
        return watched.flatMap((gauge) => {
          const reading = after.get(gauge.template)
          const missing = length - (Math.max(0, Math.round(riseOf(gauge, before, after) / gauge.step)) || 0)
          return reading && missing > 0 && !isBusy(reading.answer)
            ? { ...reading, missing, isListing: false }
            : []
        })
      }
      return { drafts, losses }
    },
  }
}

const contentsOf = ({ fields }: Survey): Field[] => fields.filter((field) => !isKey(field))

export function tallies(context: StateContext, writer: Survey): Promise<Race | undefined> {
  return talliesVarying(context, writer, contentsOf(writer))
}

/** A field that a reader takes under the same name may be a key too, as `player` is to a score. */
export async function keyedTallies(context: StateContext, writer: Survey): Promise<Race | undefined> {
  const keys = writer.tried
    .flatMap(({ bindings }) => bindings)
    .flatMap(({ path, source }) => (source.from === 'arguments' && !source.part ? path.slice(-1) : []))
  const varying = contentsOf(writer).filter(({ name }) => !keys.includes(name))
  return varying.length < contentsOf(writer).length ? talliesVarying(context, writer, varying) : undefined
}
