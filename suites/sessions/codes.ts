import type { CodeInfo } from '../../harness/core/finding.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'

export const codes = {
  'conversation-failed': {
    severity: 'error',
    title: 'A conversation fails when it is played alone',
    meaning: 'A turn crashed, hung or fell short of its "expect", with no other user about.',
    fix: 'Fix the turn that the finding shows, or the case if it is out of date.',
  },
  'conversation-leak': {
    severity: 'error',
    title: "One user sees another's text",
    meaning: 'What one user said, or who they are, came back in an answer to someone else.',
    fix: "Keep a conversation's state under its session id, and nothing of it in a module variable, a default argument or a shared thread id.",
  },
  'conversation-disturbed': {
    severity: 'error',
    title: 'A conversation ends otherwise when others talk too',
    meaning:
      'Played alone it ends one way, and beside other users another, so their state is not kept apart.',
    fix: "Keep a conversation's state under its session id. With LangGraph, that is the thread_id.",
  },
  'conversation-lost': {
    severity: 'error',
    title: 'A conversation does not outlive a restart',
    meaning: 'Each deploy or crash loses the place of everyone who is in the middle of one.',
    fix: 'Keep its state in a database or a persistent checkpointer. If it is not meant to last, set "sessions.durable" to false.',
  },
  'turn-not-idempotent': {
    severity: 'warning',
    title: 'A turn that is sent twice counts twice',
    meaning: 'Platforms deliver a message again after a slow answer, and users click twice.',
    fix: 'Recognise a repeated message, by its id where it has one, and give the first answer again.',
  },
} satisfies Record<string, CodeInfo>

export type Code = keyof typeof codes
export type Context = SuiteContext<Code>
