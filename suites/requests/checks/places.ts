// Arguments that stand in each other's places.
import { placeOf } from '../../../harness/core/json.ts'
import { isPlaceOf } from '../names.ts'
import type { Route, Survey } from '../survey.ts'
import { report } from '../trial.ts'

const standsFor = ({ landing }: Route, { field }: Route): boolean =>
  landing?.leaves.some((leaf) => isPlaceOf(field, leaf, landing.variation)) ?? false

/** The path of the first request, with `{name}` where an argument goes. */
function templateOf({ subject, routes }: Survey): string[] {
  return subject.base.leaves
    .filter(({ at, part }) => at === 0 && part === 'path')
    .map(({ place, value }) => {
      const route = routes.find(({ landing }) =>
        landing?.leaves.some((leaf) => leaf.at === 0 && leaf.place === place),
      )
      return route ? `{${route.field.name}}` : String(value)
    })
}

/** The skills whose path is this one with two arguments the other way round, as far as both go. */
function disagreeing(own: string[], all: Survey[]): { names: string[]; others: Survey[] } {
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

export function checkPlaces(survey: Survey, all: Survey[]): void {
  const { subject, routes } = survey
  const astray = routes.filter((route) => !standsFor(route, route))
  for (const route of astray) {
    const other = astray.find(
      (one) =>
        one.field.name !== route.field.name && standsFor(route, one) && (one.idle || standsFor(one, route)),
    )
    if (!other) continue
    const names = [route, other].map(({ field }) => placeOf(field.path))
    return report(subject.context, route.landing!.variation, {
      code: 'wrong-value-sent',
      place: names.toSorted().join(),
      isSure: !other.idle || other.field.required,
      message: other.idle
        ? `${names[0]} is sent in the place of ${names[1]}.`
        : `${names.join(' and ')} are sent in each other's places.`,
    })
  }

  const own = templateOf(survey)
  const { names, others } = disagreeing(own, all)
  const agreeing = others[0] ? disagreeing(templateOf(others[0]), all).others : []
  if (others.length === 0 || agreeing.length > others.length) return
  report(subject.context, subject.base, {
    code: 'wrong-value-sent',
    place: names.toSorted().join(),
    isSure: agreeing.length === 1 && others.length > 1,
    message: `Its path is /${own.join('/')}, and ${others[0]!.subject.skill.name} has ${names.join(' and ')} the other way round.`,
  })
}
