import type { Skill } from '../../../harness/core/skill.ts'
import { groupBy } from '../../../harness/evidence/groups.ts'
import { objectOf } from '../../../harness/schema/reading/keywords.ts'
import type { Draft } from '../codes.ts'
import { listed } from '../wording.ts'

/** A name of one word fits every style, and has none. */
const styles = {
  snake_case: /^[a-z\d]+(_+[a-z\d]+)+$/,
  'kebab-case': /^[a-z\d]+(-[a-z\d]+)+$/,
  camelCase: /^[a-z][a-z\d]*[A-Z][a-zA-Z\d]*$/,
  PascalCase: /^[A-Z][a-z\d]+[A-Z][a-zA-Z\d]*$/,
}

export function* duplicateNames(skills: readonly Skill[]): Generator<Draft> {
  for (const [name, twins] of groupBy(skills, (skill) => skill.name)) {
    if (twins.length < 2) continue
    const packages = [...new Set(twins.flatMap((twin) => twin.package ?? []))]
    const where = packages.length > 0 ? `, in ${listed(packages)}` : ''
    yield { code: 'duplicate-name', skill: name, message: `${twins.length} skills have this name${where}.` }
  }
}

export function* mixedNaming(skills: readonly Skill[]): Generator<Draft> {
  const names = skills.map(({ name }) => name)
  const parameters = skills.flatMap(({ inputSchema }) =>
    Object.keys(objectOf(objectOf(inputSchema).properties)),
  )
  yield* mixedStyles('skill', names)
  yield* mixedStyles('parameter', parameters)
}

function* mixedStyles(kind: string, names: string[]): Generator<Draft> {
  const distinct = [...new Set(names)]
  const [usual, ...others] = Object.entries(styles)
    .map(([style, sign]) => ({ style, users: distinct.filter((name) => sign.test(name.split('.').at(-1)!)) }))
    .filter(({ users }) => users.length > 0)
    .sort((one, other) => other.users.length - one.users.length)
  if (!usual || others.length === 0) return
  const strays = listed(others.flatMap(({ users }) => users))
  yield {
    code: 'mixed-naming',
    place: `${kind} names`,
    message: `The ${kind} names are in ${usual.style}, like ${usual.users[0]}, except for ${strays}.`,
  }
}
