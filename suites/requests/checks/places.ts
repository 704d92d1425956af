// Arguments that stand in each other's places.
import { placeOf } from '../../../harness/core/json.ts'
import { isPlaceOf } from '../names.ts'
import type { Flow, Analysis } from '../flows.ts'
import { report } from '../capture.ts'

const standsFor = ({ sink }: Flow, { field }: Flow): boolean =>
  sink?.leaves.some((leaf) => isPlaceOf(field, leaf, sink.variation)) ?? false

/** The path of the first request, with `{name}` where an argument goes. */
function templateOf({ prober, flows }: Analysis): string[] {
  return prober.base.leaves
    .filter(({ at, part }) => at === 0 && part === 'path')
    .map(({ place, value }) => {
      const flow = flows.find(({ sink }) =>
        sink?.leaves.some((leaf) => leaf.at === 0 && leaf.place === place),
      )
      return flow ? `{${flow.field.name}}` : String(value)
    })
}

/** The skills whose path is this one with two arguments the other way round, as far as both go. */
function disagreeing(own: string[], all: Analysis[]): { names: string[]; others: Analysis[] } {
  const others = all.filter((other) => {
    const theirs = templateOf(other)
    const [one, two] = own.flatMap((segment, at) => (segment === theirs[at] ? [] : [at]))
    return (
      two !== undefined &&
      own[one!]!.startsWith('{') &&
      own[two]!.startsWith('{') &&
      own[one!] === theirs[two] &&
      own[two] === theirs[one!]
    )
  })
  const theirs = others[0] ? templateOf(others[0]) : own
  return {
    names: own
      .filter((segment, at) => segment !== theirs[at])
      .slice(0, 2)
      .map((name) => name.slice(1, -1)),
    others,
  }
}

export function checkPlaces(analysis: Analysis, all: Analysis[]): void {
  const { prober, flows } = analysis
  const astray = flows.filter((flow) => !standsFor(flow, flow))
  for (const flow of astray) {
    const other = astray.find(
      (one) =>
        one.field.name !== flow.field.name && standsFor(flow, one) && (one.idle || standsFor(one, flow)),
    )
    if (!other) continue
    const names = [flow, other].map(({ field }) => placeOf(field.path))
    return report(prober.context, flow.sink!.variation, {
      code: 'wrong-value-sent',
      place: names.toSorted().join(),
      isSure: !other.idle || other.field.required,
      message: other.idle
        ? `${names[0]} is sent in the place of ${names[1]}.`
        : `${names.join(' and ')} are sent in each other's places.`,
    })
  }

  const own = templateOf(analysis)
  const { names, others } = disagreeing(own, all)
  const agreeing = others[0] ? disagreeing(templateOf(others[0]), all).others : []
  if (others.length === 0 || agreeing.length > others.length) return
  report(prober.context, prober.base, {
    code: 'wrong-value-sent',
    place: names.toSorted().join(),
    isSure: agreeing.length === 1 && others.length > 1,
    message: `Its path is /${own.join('/')}, and ${others[0]!.prober.skill.name} has ${names.join(' and ')} the other way round.`,
  })
}
