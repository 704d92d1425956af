import type { CodeInfo } from '../../harness/core/finding.ts'
import { type SuiteContext } from '../../harness/core/suite.ts'
import { answerCodes } from '../../harness/oracle/checks/codes.ts'

export const codes = {
  ...answerCodes,
  'cross-talk': {
    severity: 'error',
    title: "Calls see each other's arguments",
    meaning:
      "One call got the answer to another that ran at the same time or before it, so one user's data reaches the next.",
    fix: 'Keep what belongs to a call in local variables, not on a module or a shared object.',
  },
  'argument-ignored': {
    severity: 'error',
    title: 'A limit, page, filter, order or zero is not applied',
    meaning:
      "The skill's own answers show that it does not do what the argument asks. The call succeeds, so the model reports the wrong records or figures as fact.",
    fix: 'Apply the argument, under the name that the schema gives it, or take it out of the schema.',
  },
  'stdout-noise': {
    severity: 'error',
    title: 'An MCP server prints to stdout',
    meaning:
      'On stdio, stdout is the protocol. Clients fail on other text, or lose the message that it sticks to.',
    fix: 'Log to stderr: console.error, or print(..., file=sys.stderr).',
  },
  'unknown-skill-ran': {
    severity: 'error',
    title: 'A skill that does not exist succeeds',
    meaning: 'A model that makes up a name is told that the call worked.',
    fix: 'Refuse names that are not declared. Look handlers up with Map or Object.hasOwn.',
  },
  'disabled-skill-ran': {
    severity: 'error',
    title: 'A disabled skill still runs',
    meaning:
      'Hiding the declaration is not enough: a model can call a name that it remembers from the conversation.',
    fix: 'Check the flag when the call arrives, and refuse it.',
  },
  'case-failed': {
    severity: 'error',
    title: 'A case does not get what it expects',
    meaning: 'One of your cases ended otherwise than its "expect" says.',
    fix: 'Fix the skill, or the case if the new answer is right.',
  },
} satisfies Record<string, CodeInfo>

export type Code = keyof typeof codes

export type Context = SuiteContext<Code>
