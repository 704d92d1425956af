import type { SuiteContext } from '../../harness/core/suite.ts'
import { cliCodes } from './command-line/codes.ts'
import { discordCodes } from './discord/codes.ts'
import { mcpCodes } from './mcp/codes.ts'
import { slackCodes } from './slack/codes.ts'
import { webCodes } from './web/codes.ts'

export const codes = { ...webCodes, ...cliCodes, ...discordCodes, ...slackCodes, ...mcpCodes }

export type Code = keyof typeof codes
export type Context = SuiteContext<Code>
