import { choice, oneOrMany } from './values.ts'

export const providerNames = ['openai', 'openai-strict', 'anthropic', 'anthropic-strict', 'gemini'] as const
export type ProviderName = (typeof providerNames)[number]

export const contractSettings = {
  providers: oneOrMany(choice(providerNames))
    .optional()
    .describe(
      'The model providers that must accept the declarations. By default openai and anthropic are checked, and what only some of their clients refuse is a warning.',
    ),
}
