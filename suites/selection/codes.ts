import type { CodeInfo } from '../../harness/core/finding.ts'

export const codes = {
  'selection-below-threshold': {
    severity: 'error',
    title: 'The model too seldom makes the right call',
    meaning:
      'Over all prompts and repeats, the share of right skills with right arguments is below selection.threshold.',
    fix: 'Start with the colliding descriptions and the missed prompts, which are listed as warnings.',
  },
  'skills-confused': {
    severity: 'warning',
    title: 'The model takes one skill for another',
    meaning:
      'For prompts that are meant for one skill it picks another, so their descriptions do not tell them apart.',
    fix: 'Say in each description when to use it, and when to use the other.',
  },
  'skill-overlooked': {
    severity: 'warning',
    title: 'The model does not call a skill that fits',
    meaning: 'For a prompt that is meant for this skill it calls no skill, or one that does not exist.',
    fix: 'Describe the skill in the words that users ask with.',
  },
  'skill-picked-needlessly': {
    severity: 'warning',
    title: 'The model calls a skill where none fits',
    meaning: 'A prompt that needs no skill led to a call.',
    fix: 'Say in the description what the skill is not for.',
  },
  'selection-wrong-arguments': {
    severity: 'warning',
    title: 'The model picks the right skill with wrong arguments',
    meaning: "The arguments break the skill's schema, or differ from those that the prompt expects.",
    fix: 'Describe the field, and give its format and an example.',
  },
} satisfies Record<string, CodeInfo>

export type Code = keyof typeof codes
