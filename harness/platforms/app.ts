import type { Child } from '../core/launcher.ts'
import type { AppSettings } from '../core/settings/platform.ts'
import { isLocalUrl, portOf } from '../system/hosts.ts'
import type { Host } from './driver.ts'
import { awaitCondition, conditionOf, listening, parseUrl, requireFreePort } from './readiness.ts'
import { environmentOf, credentialsOf } from './credentials.ts'

/** A server that skillgate started or found running. */
export interface App {
  name: string
  /** With its port filled in, and `{skill}` still to be. */
  url: string
  remote: boolean
  child?: Child
  pids: number[]
}

/** Starts the app, if the config says how, and waits until it is ready. `path` completes its default URL. */
export async function startApp(
  { launcher, settings }: Host,
  name: string,
  app: AppSettings,
  path: string,
): Promise<App> {
  const subject = `The ${name} app`
  const url = launcher.expand(app.url ?? `http://localhost:${app.port}${path}`)
  const address = parseUrl(url, subject)
  const remote = !isLocalUrl(url)
  const variables = { ...credentialsOf(launcher, settings).variables, PORT: portOf(address) }
  const options = { cwd: app.cwd, env: environmentOf(variables, app.env) }

  if (app.start && !remote) await requireFreePort(subject, address)
  const child = app.start && launcher.start(app.start, options)
  const condition = app.ready ? conditionOf(app.ready, launcher, options) : listening(address)
  await awaitCondition(subject, condition, settings.startTimeout, child).catch(async (error: unknown) => {
    await child?.stop(0)
    throw error
  })
  return { name, url, remote, child, pids: child?.pid ? [child.pid] : [] }
}
