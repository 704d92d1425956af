import { existsSync } from 'node:fs'
import { delimiter, dirname, join, resolve } from 'node:path'
import { GateError, messageOf } from '../../harness/core/errors.ts'
import { forEachLeaf, placeOf } from '../../harness/core/json.ts'
import type { SequenceStep } from '../../harness/core/sequence.ts'
import { attempt, describeAttempt } from '../../harness/releases/attempt.ts'
import { openWorkTree } from '../../harness/releases/work-tree.ts'
import { checkAgainst, keepingSteps } from './check.ts'
import type { Context } from './codes.ts'
import {
  digest,
  parserOf,
  restart,
  sequencesOf,
  stepsOf,
  type RecordedSequence,
  type Snapshot,
} from './format.ts'
import { joined, planCases, planSequences } from './plan/index.ts'
import type { ParserRequests } from './plan/parsers.ts'
import { Player } from './player.ts'
import { playOtherwise, recordAll } from './record.ts'
import { playAll } from './replay.ts'
import { digestsOf, uncoveredLines } from './uncovered.ts'

const effort = 2

interface OldVersion {
  player: Player
  /** Stays the same across commits that leave the library's code alone, where that code is known. */
  version: string
}

async function startOld(context: Context, ref: string): Promise<OldVersion> {
  const { launcher, settings, signal } = context
  const { build, buildTimeout } = settings.regression
  const tree = await openWorkTree(launcher, ref, '--against')
  await tree.checkOut('old')
  const built =
    build &&
    (await attempt(launcher, build, { role: 'tool', timeoutMs: buildTimeout, signal, cwd: tree.root }))
  if (built && built.kind !== 'done') throw new GateError(`The build of ${ref} ${describeAttempt(built)}`)
  const start = async (env?: Record<string, string>): Promise<OldVersion & { strays: string[] }> => {
    const player = new Player(context, tree.root, env)
    await player.reset().catch((error: unknown) => {
      const advice = build ? '' : ' If it must be built first, give the command as regression.build.'
      throw new GateError(
        `The version at ${ref} does not start.${advice}\n${messageOf(error).replaceAll(tree.root, ref)}`,
      )
    })
    const ran = new Set(await player.takeCoverage())
    const loaded = context.coverage.files().filter(({ lines }) => lines.some((line) => ran.has(line)))
    const files = loaded.map(({ file }) => resolve(tree.root, file))
    const isOwn = (file: string): boolean =>
      file.startsWith(`${settings.root}/`) && !/\/(?:node_modules|site-packages)\//.test(file)
    const version =
      files.length > 0
        ? digest(files.map((file) => context.effects.read(file)?.toString()))
        : tree.commit.slice(0, 10)
    return { player, version, strays: files.filter((file) => tree.copyOf(file) || isOwn(file)) }
  }
  let { player, version, strays } = await start()
  // A Python package that is installed as editable is found in the working tree, unless its copy comes first.
  const copies = new Set(
    strays.flatMap((file) => (file.endsWith('.py') && tree.copyOf(file)) || []).map(importRootOf),
  )
  if (copies.size > 0)
    ({ player, version, strays } = await start({
      PYTHONPATH: [...copies, settings.env.PYTHONPATH].filter(Boolean).join(delimiter),
    }))
  if (strays.length > 0)
    throw new GateError(
      `The version at ${ref} runs ${strays[0]} of your working tree, so that would be compared with itself. Build or install it in the work tree with regression.build.`,
    )
  return { player, version }
}

function importRootOf(file: string): string {
  return existsSync(join(dirname(file), '__init__.py')) ? importRootOf(dirname(file)) : dirname(file)
}

/** What the old version makes of a skill, a field or a value that it did not have is nothing to hold the new one to. */
function knownPart(snapshot: Snapshot, isKnown: (step: SequenceStep) => boolean): Snapshot {
  const sequences = snapshot.sequences.map((sequence) => keepingSteps(sequence, isKnown))
  return {
    ...snapshot,
    sequences: sequences.filter((sequence) => stepsOf(sequence).some(({ result }) => result)),
  }
}

/** Records the version at `ref`, with the inputs that both versions give rise to, and compares this one with it. */
export async function runAgainst(
  context: Context,
  ref: string,
  parserRequests: ParserRequests,
): Promise<void> {
  const inputsNow = new Map(context.library.skills.map((skill) => [skill.name, context.inputs(skill)]))
  const { player: old, version } = await startOld(context, ref)
  const skills = context.library.skills.filter(({ disabled }) => !disabled)
  const inputsThen = new Map(skills.map((skill) => [skill.name, context.inputs(skill)]))
  const isKnown = ({ skill, args }: SequenceStep): boolean => {
    const [was, is] = [inputsThen.get(skill), inputsNow.get(skill)]
    if (!was || !is) return was !== undefined || skill === restart || parserOf(skill) !== undefined
    const [then, now] = [was, is].map(({ fields }) => new Set(fields.map(({ path }) => placeOf(path))))
    let isNew = is.isValid(args) && !was.isValid(args)
    forEachLeaf(args, (_, path) => {
      isNew ||= path.some(
        (_key, at) => now!.has(placeOf(path.slice(0, at + 1))) && !then!.has(placeOf(path.slice(0, at + 1))),
      )
    })
    return !isNew
  }
  const ofOld = [...planCases(old, new Set()), ...(await planSequences(old, { effort, parserRequests }))]

  const current = new Player(context)
  await current.reset()
  const seen = new Set(sequencesOf(ofOld).map(callsIn))
  const ofNew = (await planSequences(current, { effort, parserRequests }))
    .map((snapshot) => knownPart(snapshot, isKnown))
    .map((snapshot) => ({
      ...snapshot,
      sequences: snapshot.sequences.filter((sequence) => !seen.has(callsIn(sequence))),
    }))

  const planned = joined([...ofOld, ...ofNew])
  await old.reset()
  old.covered.clear()
  const run = await playAll(old, sequencesOf(planned))
  const uncovered = digestsOf(uncoveredLines(old))
  const snapshots = recordAll(old, planned, [run, ...(await playOtherwise(old, run))])

  await current.reset()
  current.covered.clear()
  await checkAgainst(context, current, {
    name: ref,
    version,
    snapshots,
    uncovered,
    skills: skills.map(({ name }) => name),
    hint: (code) =>
      code === 'skill-not-recorded'
        ? 'Nothing to do: it is compared from the next change on.'
        : 'If that is meant, approve it with "skillgate accept", this id and a --reason.',
  })
}

const callsIn = (sequence: RecordedSequence): string =>
  JSON.stringify(stepsOf(sequence).map(({ skill, args, files }) => [skill, args, files]))
