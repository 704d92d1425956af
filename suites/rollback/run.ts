import { GateError, messageOf } from '../../harness/core/errors.ts'
import type { RollbackSettings } from '../../harness/core/settings/rollback.ts'
import { attempt, describeAttempt, type Attempt } from '../../harness/releases/attempt.ts'
import { openWorkTree } from '../../harness/releases/work-tree.ts'
import { goBack } from './back.ts'
import { recordBaseline } from './baseline.ts'
import type { RollbackContext } from './codes.ts'
import type { Drill, Release } from './drill.ts'
import { observeDeployed, type Deployed } from './forward.ts'
import { writeOnNewVersion } from './new-data.ts'
import { holdsCode } from './snapshot.ts'
import { runsElsewhere, Deployment } from './deployment.ts'
import { Timeline } from './timeline.ts'

/** Deploys, and from then on reverts whatever happens, unless the deploy is seen to have changed nothing. */
async function thereAndBack(drill: Drill, tell: (leftRunning: string) => void): Promise<void> {
  const { context, release, timeline, deployment, baseline } = drill
  let deployed: Deployed | undefined
  let mayHaveChanged = true
  try {
    const deploy = await timeline.step(
      'deploy',
      () => release.deploy(context.signal),
      ({ kind }) => kind === 'done',
    )
    context.signal.throwIfAborted()
    if (deploy.kind !== 'done') context.inconclusive(`the deploy ${describeAttempt(deploy)}`)
    // What a deploy that was cut short set in motion may still be under way.
    if (deploy.kind === 'hung') return

    const seen = await timeline.step(
      'replay on the new version',
      () => observeDeployed(drill),
      (found) => found !== undefined && !found.snapshot.down,
    )
    deployed = seen
    // Where the code is out of sight, a deploy that reports success is taken at its word.
    const isOutOfSight = deploy.kind === 'done' && (deployment.waits || !holdsCode(baseline.snapshot))
    mayHaveChanged = seen !== undefined || isOutOfSight
    if (!seen)
      return context.inconclusive(
        isOutOfSight
          ? 'the deploy changed no declaration or answer, so the revert was run, but nothing shows which version came back. Raise the version, or add a case that tells the two apart.'
          : 'the deploy changed nothing in the contract, the answers or the code, so there is no rollback to prove',
      )
    context.signal.throwIfAborted()
    if (!seen.snapshot.down)
      deployed = await timeline.step('write on the new version', () => writeOnNewVersion(drill, seen))
  } finally {
    tell(
      mayHaveChanged
        ? await goBack(drill, deployed)
        : 'The old version was left running. The revert was not run, as it could have undone an earlier release. If the deploy changed what no answer or source file shows, revert it by hand.',
    )
  }
}

async function runDrill(
  context: RollbackContext,
  settings: RollbackSettings,
  release: Release,
  tell: (leftRunning: string) => void,
): Promise<void> {
  const deployment = new Deployment(context)
  const timeline = new Timeline(context.progress)
  try {
    await deployment.open()
    const baseline = await timeline.step('record the old version', () => recordBaseline(context, deployment))
    context.signal.throwIfAborted()
    await thereAndBack({ context, settings, release, deployment, timeline, baseline }, tell)
  } finally {
    context.show(timeline.exhibit)
  }
}

function withCommands(
  context: RollbackContext,
  settings: Extract<RollbackSettings, { deploy: string[] }>,
): Promise<void> {
  // What skillgate started has a throw-away view of the files, which the commands must share. Any other server reads the real ones.
  const role = runsElsewhere(context) ? 'tool' : 'operator'
  const release: Release = {
    deploy: (signal) =>
      attempt(context.launcher, settings.deploy, { role, timeoutMs: settings.deployTimeout, signal }),
    revert() {
      if (context.signal.aborted)
        context.notice('Reverting before skillgate ends. A second Ctrl-C would cut the revert short.')
      return attempt(context.launcher, settings.revert, { role, timeoutMs: settings.recoverWithin })
    },
  }
  return runDrill(context, settings, release, (text) => context.show({ kind: 'note', text }))
}

async function inWorkTree(
  context: RollbackContext,
  settings: Extract<RollbackSettings, { from: string }>,
): Promise<void> {
  const { from, build, deployTimeout } = settings
  const tree = await openWorkTree(context.launcher, from, 'rollback.from')
  const switchTo = async (
    version: 'old' | 'new',
    role: 'tool' | 'operator' = 'operator',
  ): Promise<Attempt> => {
    await tree.checkOut(version, role)
    return build
      ? attempt(context.launcher, build, {
          role,
          timeoutMs: deployTimeout,
          signal: context.signal,
          cwd: tree.root,
        })
      : { kind: 'done' }
  }
  const built = await switchTo('old', 'tool')
  if (built.kind !== 'done') throw new GateError(`The build of ${from} ${describeAttempt(built)}`)
  // The run began with the new version, which may have set up a store.
  await context.reset({ root: tree.root }).catch((error: unknown) => {
    throw new GateError(`The version at ${from} does not start. ${messageOf(error)}`)
  })
  const text = `The drill ran in a temporary work tree, from ${from} to your files and back, so nothing was deployed.`
  await runDrill(context, settings, { deploy: () => switchTo('new'), revert: () => switchTo('old') }, () =>
    context.show({ kind: 'note', text }),
  )
}

export function runRollback(context: RollbackContext): Promise<void> {
  const settings = context.settings.rollback as RollbackSettings
  const running = 'deploy' in settings ? withCommands(context, settings) : inWorkTree(context, settings)
  // On Ctrl-C the drill skips ahead to its revert.
  context.onInterrupt(() => running)
  return running
}
