import { GateError } from '../../../harness/core/errors.ts'
import { parseJson, valueAt } from '../../../harness/core/json.ts'
import { responseTypes } from '../../../harness/platforms/discord/api.ts'
import type { DiscordDriver } from '../../../harness/platforms/discord/driver.ts'
import { commandInteraction, pingInteraction } from '../../../harness/platforms/discord/payloads.ts'
import { describeResult, isSuccess } from '../../../harness/platforms/http.ts'
import { unknownCall } from '../../../harness/platforms/values.ts'
import type { AppUnderTest } from '../subject.ts'

export async function checkPing(subject: AppUnderTest<DiscordDriver>): Promise<void> {
  const result = await subject.driver.post(pingInteraction(), subject.patience())
  subject.requireAnswer(result)
  if (result.kind === 'answer' && result.status === 401)
    throw new GateError(
      'The discord app refuses a true signature. It must verify with the test key in DISCORD_PUBLIC_KEY; "env" can give that another name.',
    )
  subject.count()
  const isPong = isSuccess(result) && valueAt(parseJson(result.text), ['type']) === responseTypes.pong
  if (isPong && result.contentType.includes('application/json')) return
  const message = isPong
    ? `The PONG has the content type "${result.contentType}".`
    : 'A signed PING is not answered with type 1.'
  subject.report('discord-ping-unanswered', message, { observed: describeResult(result) })
}

export async function checkDiscordSignatures(subject: AppUnderTest<DiscordDriver>): Promise<void> {
  const { driver } = subject
  const forgeries: [string, (body: string) => Record<string, string>][] = [
    ['the signature of another body', (body) => driver.sign(`${body} `)],
    ['a changed timestamp', (body) => ({ ...driver.sign(body), 'x-signature-timestamp': '1700000000' })],
    ['no signature', () => ({})],
  ]
  for (const [forgery, sign] of forgeries) {
    for (const [what, interaction] of Object.entries({
      PING: pingInteraction(),
      command: commandInteraction({ name: unknownCall.skill }),
    })) {
      const result = await driver.post(interaction, subject.patience(), sign)
      subject.count()
      // Discord's probes always carry the headers, so without them any refusal will do.
      if (
        result.kind === 'answer' &&
        (result.status === 401 || (forgery === 'no signature' && result.status >= 400))
      )
        continue
      return subject.report('discord-signature-unchecked', `A ${what} with ${forgery} does not get 401.`, {
        observed: describeResult(result),
      })
    }
  }
}
