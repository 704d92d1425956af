import type { SlackCommand } from '../../core/platform.ts'
import type { Encoding } from '../driver.ts'
import { markup } from './message.ts'
import { slashCommand } from './payloads.ts'

const maxTextLength = 40_000

/** `command` is the slash command, or false when calls are events. */
export function slackEncoding(command: string | false = '/{skill}'): Encoding<SlackCommand> {
  const commandFor = (skill: string): string => (command || '').replaceAll('{skill}', () => skill)
  const namesSkill = command && command.includes('{skill}')
  return {
    encode: ({ skill, args }) => ({
      command: commandFor(skill),
      text: namesSkill ? JSON.stringify(args) : `${skill} ${JSON.stringify(args)}`,
    }),
    cannotCarry(_, args) {
      const text = JSON.stringify(args)
      if (text.length > maxTextLength) return 'text of more than 40,000 characters'
      // An app is right to undo Slack's own markup, which cannot be told from the same text typed literally.
      return markup.test(text) ? "text that reads as Slack's own markup" : undefined
    },
    payload: (message) => slashCommand(message),
    prompt: (text, chat) => ({ command: commandFor(chat.command), text }),
  }
}
