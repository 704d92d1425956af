import { commandInteraction, pingInteraction } from './discord/payloads.ts'
import { eventCallback, slashCommand } from './slack/payloads.ts'

/** One of each request that skillgate sends as a platform, by the name of its type in that platform's packages. */
export function samplePayloads(platform: string): Record<string, unknown[]> {
  if (platform === 'discord') {
    const options = [
      { name: 'text', type: 3, value: 'hello' },
      { name: 'count', type: 4, value: 1 },
      { name: 'all', type: 5, value: true },
      { name: 'share', type: 10, value: 0.5 },
    ]
    return {
      APIPingInteraction: [pingInteraction()],
      APIChatInputApplicationCommandInteraction: [
        commandInteraction({ name: 'sample', options }),
        commandInteraction({ name: 'sample' }, { directMessage: true }),
      ],
    }
  }
  if (platform !== 'slack') return {}
  return {
    SlashCommand: [slashCommand({ command: '/sample', text: '{}' })],
    EnvelopedEvent: [eventCallback('app_mention', 'sample {}'), eventCallback('message', 'sample {}')],
  }
}
