import type { CodeInfo, FindingDraft } from '../../harness/core/finding.ts'
import { packageCodes } from './packages/codes.ts'

export const codes = {
  'invalid-schema': {
    severity: 'error',
    title: 'A schema is not valid JSON Schema',
    meaning: 'Providers refuse the whole request that carries it, and no validator can enforce it.',
    fix: 'Correct the keyword that the finding names.',
  },
  'root-not-object': {
    severity: 'error',
    title: 'The arguments are not declared as an object',
    meaning: 'MCP and the providers pass arguments as one object, and demand "type": "object" at the root.',
    fix: 'Declare { "type": "object", "properties": { … } }, and move anything else into a property.',
  },
  'duplicate-name': {
    severity: 'error',
    title: 'Two skills have one name',
    meaning: 'A call names its skill and nothing else, so only one of the two can ever be reached.',
    fix: 'Rename or remove one of them.',
  },
  'required-undeclared': {
    severity: 'error',
    title: 'A required property is not declared',
    meaning:
      'The model must send a property that it is told nothing about. Usually a rename was left half done.',
    fix: 'Declare it under "properties", or take it out of "required".',
  },
  'impossible-field': {
    severity: 'error',
    title: 'No value can satisfy a field',
    meaning: 'Its constraints contradict each other, so every call that uses the field is invalid.',
    fix: 'Correct one of the two constraints.',
  },
  'slow-pattern': {
    severity: 'warning',
    title: 'A pattern backtracks',
    meaning:
      'In JavaScript or Python, a few dozen characters that nearly match keep the validator busy for hours.',
    fix: 'Rewrite it so that no repeated group can match one text in two ways.',
  },
  'provider-rejects-name': {
    severity: 'error',
    title: 'A provider refuses a name',
    meaning:
      'The provider fails the whole request. A name that MCP allows, such as a dotted one, is a warning until you name the provider, because many clients rewrite it.',
    fix: 'Use at most 64 letters, digits, "_" and "-", starting with a letter.',
  },
  'provider-rejects-schema': {
    severity: 'error',
    title: 'A provider refuses a schema',
    meaning: 'The schema is valid, but lies outside what the provider accepts, and the whole request fails.',
    fix: 'Rewrite that part, or leave the provider out of `providers` if you do not use it.',
  },
  'provider-limit': {
    severity: 'warning',
    title: 'The library is too large for one request',
    meaning:
      'The provider refuses a request that carries all these skills. It is an error once you name the provider.',
    fix: 'Send each request only the skills that it needs, or split the library.',
  },
  'missing-description': {
    severity: 'warning',
    title: 'A skill has no description',
    meaning: 'The description is what a model chooses a skill by.',
    fix: 'Say what the skill does, when to use it and what it returns.',
  },
  'vague-description': {
    severity: 'warning',
    title: 'A description says little',
    meaning:
      'It is a placeholder, or adds nothing to the name, so a model has to guess when to use the skill.',
    fix: 'Say what the skill does, when to use it and what it returns.',
  },
  'similar-descriptions': {
    severity: 'warning',
    title: 'Skills are described almost alike',
    meaning: 'A model cannot tell from the descriptions which of them to call.',
    fix: 'Say in each description what sets the skill apart, or merge the skills.',
  },
  'undescribed-fields': {
    severity: 'warning',
    title: 'Fields have no description',
    meaning: 'A model has only their names from which to guess meaning, unit and form.',
    fix: 'Give each a description, with an example where the form matters.',
  },
  'missing-format': {
    severity: 'warning',
    title: 'A date, time or address has no format',
    meaning: 'Any text passes the schema, so "next Tuesday" reaches the handler.',
    fix: 'Add a "format", such as date-time, date or email, or a "pattern".',
  },
  'example-breaks-schema': {
    severity: 'warning',
    title: 'A default or an example breaks its own schema',
    meaning: 'Models copy these values, and the call is then refused.',
    fix: 'Correct the value, or widen the schema to allow it.',
  },
  'mixed-naming': {
    severity: 'warning',
    title: 'Names mix styles',
    meaning: 'A model that has seen user_id tends to write it where userId is wanted.',
    fix: 'Use one style throughout the library.',
  },
  'unguarded-destructive': {
    severity: 'warning',
    title: 'A skill looks destructive and does not say so',
    meaning: 'With no annotation and no confirmation, nothing tells a client to ask the user first.',
    fix: 'Annotate it with destructiveHint (true or false), or add a "confirm" parameter.',
  },
  ...packageCodes,
} satisfies Record<string, CodeInfo>

export type Code = keyof typeof codes
export type Draft = FindingDraft<Code>
