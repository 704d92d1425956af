import type { CodeInfo } from '../../harness/core/finding.ts'
import type { SuiteContext } from '../../harness/core/suite.ts'

export const codes = {
  'bridge-drops-argument': {
    severity: 'error',
    title: 'A bridge loses an argument',
    meaning:
      'A value that the user gave never reaches the skill, which then runs as if it had been left out.',
    fix: 'Pass on every value that is present. 0, false and "" are values.',
  },
  'bridge-changes-argument': {
    severity: 'error',
    title: 'A bridge changes an argument',
    meaning:
      'The skill gets another value or type than the user gave, so one call acts differently on this platform.',
    fix: "Convert each value by its field's type in the schema, and leave text as it is.",
  },
  'bridge-invents-argument': {
    severity: 'error',
    title: 'A bridge fills in a wrong value',
    meaning:
      'For a field that was left out, the skill gets a value that its schema forbids or that is not its default. If the schema has no default, it is an error once the skill answers otherwise for it.',
    fix: "Leave an absent field out, or fill in the schema's default.",
  },
  'bridge-refuses-valid': {
    severity: 'error',
    title: 'A bridge fails on valid arguments',
    meaning:
      'The bridge throws, refuses or hangs on a payload that the platform can send and the schema allows.',
    fix: 'Accept every payload that holds valid arguments, or narrow the schema.',
  },
  'bridge-hides-invalid': {
    severity: 'warning',
    title: 'A bridge makes invalid arguments valid',
    meaning:
      'A value that is refused elsewhere is cut or replaced here, so the skill does something that nobody asked for.',
    fix: 'Pass the value on as it is, and let validation refuse it.',
  },
  'outcome-differs': {
    severity: 'error',
    title: 'A call ends differently on one platform',
    meaning: 'The same call succeeds in one place, and is refused, fails or gets no answer in another.',
    fix: 'Send every platform through the same validation and the same handler. If the app expects another format, give the platform an "encode".',
  },
  'result-differs': {
    severity: 'error',
    title: 'A call gives another result on one platform',
    meaning:
      "The results differ once the platform's envelope is undone, and not in a part that varies by itself.",
    fix: 'Look at how the platform reads arguments and writes results. If this part may differ, name it in "consistency.ignore"; if the app words its answers, give the platform a "decode".',
  },
  'crossed-on-platform': {
    severity: 'error',
    title: "On one platform, reads that overlap get each other's data",
    meaning: 'Each read is right alone. Sent to the app at once, one answers with what belongs to another.',
    fix: 'Keep the request and its arguments in local variables, and nothing of them in a module variable or on a shared object.',
  },
  'case-unmet': {
    severity: 'error',
    title: 'A case does not get what it expects on a platform',
    meaning: 'One of your cases ended otherwise than its "expect" says.',
    fix: 'Fix the app, or the case if the new answer is right.',
  },
} satisfies Record<string, CodeInfo>

export type Code = keyof typeof codes
export type Context = SuiteContext<Code>
