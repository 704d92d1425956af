import { CliDriver } from '../../harness/platforms/command-line/driver.ts'
import { DiscordDriver } from '../../harness/platforms/discord/driver.ts'
import type { Driver } from '../../harness/platforms/driver.ts'
import { HttpDriver } from '../../harness/platforms/http.ts'
import { McpDriver } from '../../harness/platforms/mcp/driver.ts'
import { takesConnections } from '../../harness/platforms/readiness.ts'
import { runningPlatforms, type RunningPlatform } from '../../harness/platforms/running.ts'
import { SlackDriver } from '../../harness/platforms/slack/driver.ts'
import { WebDriver } from '../../harness/platforms/web/driver.ts'
import type { Code, Context } from './codes.ts'
import { checkStreams } from './command-line/streams.ts'
import { checkCallers } from './discord/callers.ts'
import { checkDeclarations } from './discord/declarations.ts'
import { checkDiscordSignatures, checkPing } from './discord/endpoint.ts'
import { checkResponses } from './discord/responses.ts'
import { checkMcp } from './mcp/check.ts'
import { checkAnswers } from './slack/answers.ts'
import { checkChallenge, checkSlackSignatures } from './slack/endpoint.ts'
import { checkRetries } from './slack/retries.ts'
import { AppUnderTest } from './subject.ts'
import { checkContentTypes, checkRefusals } from './web/answers.ts'
import { checkBadBodies, checkOversizedBody } from './web/bodies.ts'
import { checkCors } from './web/cors.ts'

type AppCheck<Of extends Driver> = (subject: AppUnderTest<Of>) => Promise<void> | void

async function checkMcpApp(subject: AppUnderTest<McpDriver>): Promise<void> {
  const { context, driver, platform } = subject
  const { mcp: endpoint } = driver.connection.info
  if (!endpoint) return
  await checkMcp(context, {
    endpoint,
    env: driver.env,
    platform: 'mcp',
    async call(call, client) {
      const timeoutMs = subject.patience(call)
      if (!client || platform.withholds(call)) return platform.call(call, timeoutMs)
      const played = await platform.played(call, async (args, skill) => ({
        outcome: await driver.deliverAs(client, args, skill, timeoutMs),
      }))
      return played.outcome
    },
  })
  for (const { problem, place, ...rest } of endpoint.takeMalformed())
    context.report({
      code: 'mcp-message-malformed' as Code,
      ...rest,
      place: `mcp ${place}`,
      message: problem,
    })
}

/** Runs the checks on the app with this kind of driver, if there is one. An app that a check ends is started again. */
async function checkApp<Of extends Driver>(
  context: Context,
  kind: Function & { prototype: Of },
  checks: AppCheck<Of>[],
): Promise<void> {
  for (const check of checks) {
    const platforms = await runningPlatforms(context.platforms)
    const platform = platforms.find(
      (running): running is RunningPlatform<Of> => running.driver instanceof kind,
    )
    if (!platform) return
    if (platform.remote && !context.settings.allowRemote)
      return context.notChecked({
        reason: `${platform.name}: the app is not on this machine, so its checks need --allow-remote`,
      })
    context.progress(platform.name)
    const subject = new AppUnderTest(context, platform)
    try {
      await check(subject)
    } finally {
      subject.finish()
    }
    const { driver } = platform
    if (
      driver instanceof HttpDriver &&
      driver.app.child &&
      !(await takesConnections(new URL(driver.app.url)))
    )
      await context.restart()
  }
}

export async function checkApps(context: Context): Promise<void> {
  await checkApp(context, WebDriver, [
    checkContentTypes,
    checkRefusals,
    checkBadBodies,
    checkOversizedBody,
    checkCors,
  ])
  await checkApp(context, CliDriver, [checkStreams])
  await checkApp(context, DiscordDriver, [
    checkDeclarations,
    checkPing,
    checkDiscordSignatures,
    checkResponses,
    checkCallers,
  ])
  await checkApp(context, SlackDriver, [checkSlackSignatures, checkChallenge, checkAnswers, checkRetries])
  await checkApp(context, McpDriver, [checkMcpApp])
}
