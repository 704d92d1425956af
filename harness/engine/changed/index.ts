import { readFile } from 'node:fs/promises'
import { relative, resolve } from 'node:path'
import type { Skill } from '../../core/skill.ts'
import { succeeded } from '../../oracle/classifier.ts'
import { someOf } from '../../reporters/format.ts'
import { isUrl } from '../../system/target.ts'
import type { RunState } from '../run-state.ts'
import type { Session } from '../session.ts'
import { changesSince, type Changes } from './diff.ts'
import { skillsAt, startUp } from './reach.ts'

/** What a library does not load or read, unless it is seen to. */
const beside =
  /(?:^|\/)(?:(?:README|CHANGELOG|LICENSE|CONTRIBUTING)[^/]*|\.gitignore|test_[^/]*\.py|[^/]*\.(?:test|spec)\.\w+)$|(?:^|\/)(?:\.github|__pycache__|__tests__)\/|^(?:tests?\/.*\.(?:py|[cm]?[jt]sx?)|docs?\/.*\.(?:mdx?|rst|png|svg))$/
const callsForEachSkill = 12

type ReachByFile = Map<string, Map<number, Set<string>>>

/** Ordinary arguments, each optional field and allowed value, and a few that it must refuse. */
async function callsFor(session: Session, skill: Skill): Promise<unknown[] | undefined> {
  const base = await session.knowledge.fresh(skill)
  if (!base) return undefined
  const inputs = session.inputsFor('changed')(skill)
  const plainest = [
    'only the required',
    'every field',
    'an optional field alone',
    'each allowed value',
    'zero',
  ]
  const valid = [...inputs.valid(base)].filter(
    ({ purpose }) => purpose === 'one' || plainest.some((start) => purpose.startsWith(start)),
  )
  const invalid = [...inputs.invalid(base)].slice(0, 3)
  return [base, ...[...valid.slice(0, callsForEachSkill), ...invalid].map(({ args }) => args)]
}

/** Calls each skill a few times. `known` are those that worked, with nothing amiss, and ran code that is measured. */
async function survey(run: RunState, session: Session): Promise<{ reach: ReachByFile; known: Set<string> }> {
  const { coverage, library, knowledge } = session
  const reach: ReachByFile = new Map()
  const credit = async (name: string): Promise<boolean> => {
    const points = (await coverage.take()).filter(({ decision }) => !decision)
    for (const { id, line } of points) {
      const file = id.slice(0, id.lastIndexOf(':'))
      const lines = reach.get(file) ?? new Map<number, Set<string>>()
      reach.set(file, lines.set(line, (lines.get(line) ?? new Set<string>()).add(name)))
    }
    return points.length > 0
  }
  const known = new Set<string>()
  if (!(await credit(startUp))) return { reach, known }
  run.callLog.incidents.isWatching = () => true
  for (const skill of library.callable) {
    const calls = await callsFor(session, skill)
    await coverage.take()
    const outcomes = await library.callEach((calls ?? []).map((args) => ({ skill: skill.name, args })))
    const isSound = outcomes.some(succeeded) && outcomes.every(({ kind }) => kind !== 'timed-out')
    if ((await credit(skill.name)) && isSound) known.add(skill.name)
  }
  for (const { call, unmet } of (await knowledge.playedCases()).flat()) if (unmet) known.delete(call.skill)
  for (const skill of run.callLog.incidents.takeSkills()) known.delete(skill)
  return { reach, known }
}

/** The skills that the changes can touch, or the file whose change may touch any. */
async function touchedBy(changes: Changes, reach: ReachByFile, root: string): Promise<Set<string> | string> {
  const touched = new Set<string>()
  for (const file of changes.files) {
    const lines = reach.get(file)
    if (!lines && beside.test(file)) continue
    const hunks = lines ? await changes.hunksIn(file) : []
    if (!lines || hunks.length === 0) return file
    const source = (await readFile(resolve(root, file), 'utf8')).split('\n')
    for (const hunk of hunks) for (const skill of skillsAt(hunk, source, lines)) touched.add(skill)
    if (touched.has(startUp)) return file
  }
  return touched
}

/** The skills that no change since `ref` can touch, as far as their coverage shows. In doubt, a skill is not among them. */
export async function untouchedSkills(run: RunState, session: Session, ref: string): Promise<Set<string>> {
  const { root, out, target } = run.settings
  const all = await changesSince(session.launcher, ref)
  const isReport = (file: string): boolean => {
    const within = relative(resolve(root, out), resolve(root, file))
    return /^(?:report\.\w+|junit\.xml|summary\.md|lcov\.info|trace\.jsonl)$/.test(within)
  }
  const changes = { ...all, files: all.files.filter((file) => !isReport(file)) }
  const checksAll = (reason: string): Set<string> => {
    run.emit({ kind: 'notice', text: `--changed leaves no skill out: ${reason}.` })
    return new Set()
  }
  if (typeof target === 'string' && isUrl(target)) return checksAll('the target is a URL')
  const { reach, known } = await survey(run, session)
  if (reach.size === 0) return checksAll("the library's coverage is not measured")
  const touched = await touchedBy(changes, reach, root)
  if (typeof touched === 'string') return checksAll(`the change to ${touched} may touch any`)
  const untouched = [...known].filter((name) => !touched.has(name))
  if (untouched.length > 0)
    run.notes.add(
      `No change since ${ref} is in code that these skills ran, so they were not fuzzed: ${someOf(untouched)}.`,
    )
  return new Set(untouched)
}
