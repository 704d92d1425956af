import { textPaths } from '../subjects.ts'
import { isJson, namesTheSkill, parametersEnvelope } from '../text/dialects.ts'
import { answerWith, callText, framedText, rivalOf, withText, type Draft } from '../text/draft.ts'
import { asParameters, untyped } from '../text/notations.ts'
import { damage } from '../text/tokens.ts'
import type { Kind } from './kind.ts'

function around(draft: Draft, before: string, after: string): Partial<Draft> {
  // Words after a cut would read as the rest of it.
  return { before: before + draft.before, after: draft.isCut && /\w/.test(after) ? '' : draft.after + after }
}

/** A tagged call has its fence inside the tags or around them. */
function fence(draft: Draft, open: string, close: string, inside: boolean): Partial<Draft> | undefined {
  if (draft.dialect.open.startsWith('```')) return undefined
  const hasTags = draft.dialect.open.startsWith('<') && isJson(draft.dialect)
  return inside && hasTags ? { body: open + callText(draft) + close } : around(draft, open, close)
}

function afterReasoning(draft: Draft, open: string): Partial<Draft> | undefined {
  const rival = rivalOf(draft)
  const thought = rival && framedText(rival)
  // Reasoning is not JSON, so nothing could tell a tag in the draft's strings from a real one.
  return !thought || thought.includes('think>')
    ? undefined
    : around(draft, `${open}maybe ${thought}</think>\n`, '')
}

function inParameters(draft: Draft, unclear?: RegExp): Partial<Draft> | undefined {
  const { dialect, value } = draft
  const text = namesTheSkill(dialect) ? asParameters(value, unclear) : undefined
  if (text === undefined) return undefined
  return {
    value,
    dialect: { ...dialect, envelope: parametersEnvelope },
    tokens: [damage(text)],
    isForeign: dialect.envelope !== parametersEnvelope,
    harmless: [answerWith(draft, untyped(value))],
  }
}

function misnamed(draft: Draft, name: string): Partial<Draft> | undefined {
  if (!namesTheSkill(draft.dialect)) return undefined
  // Handed on as it is, the name is refused by whatever looks it up.
  return { name, isForeign: !isJson(draft.dialect), harmless: [[{ name, arguments: draft.value }]] }
}

export const wrapping: Kind[] = [
  {
    id: 'W1',
    title: 'Markdown fence',
    verdict: 'recover',
    part: 'wrapper',
    apply: (draft, choose) => fence(draft, choose(['```json\n', '```\n']), '\n```', choose([false, true])),
  },
  {
    id: 'W2',
    title: 'Fence left open',
    verdict: 'recover',
    part: 'wrapper',
    apply: (draft, choose) => fence(draft, '```json\n', '', choose([false, true])),
  },
  {
    id: 'W3',
    title: 'Prose before or after',
    verdict: 'recover',
    part: 'wrapper',
    apply(draft, choose) {
      const before = choose(['Checking now.\n', "Here's the call:\n", ''])
      return around(draft, before, before.startsWith('Here') ? '' : '\nOne moment.')
    },
  },
  {
    id: 'W4',
    title: 'Prose that has brackets of its own',
    verdict: 'recover',
    part: 'wrapper',
    apply: (draft, choose) =>
      choose([true, false])
        ? around(draft, '', '\n(source [2])')
        : around(draft, 'As [1] says (see above):\n', ''),
  },
  {
    id: 'W5',
    title: 'Prose offering two candidates',
    verdict: 'refuse',
    defect: 'several objects',
    apply(draft) {
      // Two calls that are each marked as one are parallel calls.
      const rival = draft.dialect.open === '' && isJson(draft.dialect) ? rivalOf(draft) : undefined
      return rival && around(draft, 'Either ', ` or ${callText(rival)}`)
    },
  },
  {
    id: 'W6',
    title: 'Reasoning, then the call',
    verdict: 'recover',
    part: 'wrapper',
    defect: 'reasoning',
    apply: (draft) => afterReasoning(draft, '<think>'),
  },
  {
    id: 'W7',
    title: 'Reasoning with only its closing tag',
    verdict: 'recover',
    part: 'wrapper',
    defect: 'reasoning',
    apply: (draft) => afterReasoning(draft, ''),
  },
  {
    id: 'W8',
    title: 'A call inside the reasoning, which may be a draft',
    verdict: 'refuse',
    defect: 'reasoning',
    apply(draft, choose) {
      const tagged = draft.dialect.open === '' && isJson(draft.dialect) && choose([true, false])
      return tagged
        ? around(draft, '<think><tool_call>', '</tool_call></think>')
        : around(draft, '<think>', '</think>')
    },
  },
  {
    id: 'W9',
    title: 'Tag around JSON',
    verdict: 'recover',
    part: 'wrapper',
    apply(draft, choose) {
      if (draft.dialect.open.startsWith('<tool_call>') || !isJson(draft.dialect)) return undefined
      const space = choose(['', '\n'])
      const dialect = { ...draft.dialect, open: `<tool_call>${space}`, close: `${space}</tool_call>` }
      return { dialect, isForeign: true }
    },
  },
  {
    id: 'W10',
    title: 'XML-like parameters',
    verdict: 'recover',
    apply: (draft) => inParameters(draft),
  },
  {
    id: 'W11',
    title: 'Closing tag inside an XML-like value',
    verdict: 'recover',
    apply(draft, choose) {
      const path = choose(textPaths(draft).filter(({ length }) => length === 1))
      const value = path && asParameters(draft.value) && withText(draft, path, 'end with </parameter> please')
      return value ? inParameters({ ...draft, value }, /&/) : undefined
    },
  },
  {
    id: 'W12',
    title: 'Template token stuck to the name',
    verdict: 'recover',
    apply: (draft, choose) => misnamed(draft, draft.name + choose(['</arg_value>', '<|call|>'])),
  },
  {
    id: 'W13',
    title: 'Near-miss name',
    verdict: 'refuse',
    // A doubled or swapped letter, since dropping one often gives another real name: get_users, get_user.
    apply(draft, choose) {
      const { name } = draft
      const typo = choose([name.replace(/\p{L}/u, '$&$&'), name.replace(/(\p{L})(\p{L})$/u, '$2$1')])
      return typo === name ? undefined : misnamed(draft, typo)
    },
  },
]
