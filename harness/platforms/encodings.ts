import type { Settings } from '../core/settings/index.ts'
import { cliEncoding } from './command-line/encoding.ts'
import { discordEncoding } from './discord/encoding.ts'
import { withConvention, type Encoding } from './driver.ts'
import { slackEncoding } from './slack/encoding.ts'

const bareArguments: Encoding = {
  encode: ({ args }) => args,
  cannotCarry: () => undefined,
  payload: (body) => body,
  prompt: (text, { field }) => ({ [field]: text }),
}

/** How calls are written for the platform or bridge of this name, if skillgate or the config knows it. */
export function encodingOf(name: string, { platforms, customPlatforms }: Settings): Encoding | undefined {
  switch (name) {
    case 'web':
      return withConvention(bareArguments, platforms.web)
    case 'cli':
      return withConvention(cliEncoding, platforms.cli)
    case 'discord':
      return withConvention(discordEncoding, platforms.discord)
    case 'slack':
      return withConvention(slackEncoding(platforms.slack?.command), platforms.slack)
    case 'mcp':
      return bareArguments
  }
  const custom = customPlatforms.find((platform) => platform.name === name)
  return custom && withConvention(bareArguments, custom)
}
