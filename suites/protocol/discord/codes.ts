import type { CodeInfo } from '../../../harness/core/finding.ts'

export const discordCodes = {
  'discord-ping-unanswered': {
    severity: 'error',
    title: 'PING gets no PONG',
    meaning:
      'Discord saves an interactions endpoint only if it answers a PING with 200, a JSON content type and type 1.',
    fix: 'Answer an interaction of type 1 with { "type": 1 } as application/json.',
  },
  'discord-signature-unchecked': {
    severity: 'error',
    title: 'A bad Discord signature does not get 401',
    meaning:
      'Anyone could run commands as any user. Discord probes with bad signatures, and drops an endpoint that does not answer them with 401.',
    fix: 'Verify X-Signature-Ed25519 over the timestamp and the raw body before anything else, and answer 401.',
  },
  'discord-response-late': {
    severity: 'error',
    title: 'Discord gets no response within 3 seconds',
    meaning: 'The token is void by then, and the user sees "The application did not respond".',
    fix: 'Respond with type 5 at once, then edit @original with the result.',
  },
  'discord-response-invalid': {
    severity: 'error',
    title: 'A command gets no valid response',
    meaning:
      'Discord takes a message that has content (type 4), a deferral (type 5) or a modal (type 9). With anything else the command fails, and a second response is refused with the error 40060.',
    fix: 'To answer later, respond with type 5 and no flag but 64, not with an empty type 4.',
  },
  'discord-deferral-as-message': {
    severity: 'warning',
    title: 'A message stands in for a deferral',
    meaning:
      'The app answers "working on it" as type 4. Discord counts that as the answer, so it shows no loading state, and no failure if the result never comes.',
    fix: 'Respond with type 5, then edit @original with the result.',
  },
  'discord-follow-up-missing': {
    severity: 'error',
    title: 'A deferred answer never comes',
    meaning: 'The user is left looking at the loading state.',
    fix: 'After type 5, edit @original in every case, failures too. In tests, take the base URL from DISCORD_API_URL.',
  },
  'discord-message-too-long': {
    severity: 'error',
    title: 'A message is too long for Discord',
    meaning:
      "Discord rejects more than 2,000 characters of content, or 4,096 in an embed's description and 1,024 in its field, or 40 components with 4,000 in all. The user gets no answer.",
    fix: 'Split the answer over follow-ups, shorten it, or attach it as a file.',
  },
  'discord-message-invalid': {
    severity: 'error',
    title: 'Discord rejects the form of a message',
    meaning: 'It is empty, or its components break a rule. The user gets no answer.',
    fix: 'Give every message something to show. With the flag IS_COMPONENTS_V2 send components alone, and without it only action rows.',
  },
  'discord-echo-pings': {
    severity: 'error',
    title: 'Repeated text pings people',
    meaning: 'Whoever can run the command can make the app mention others.',
    fix: 'Send allowed_mentions: { parse: [] } with every message and edit.',
  },
  'discord-caller-missed': {
    severity: 'error',
    title: 'A command fails in a direct message',
    meaning:
      'The caller is member.user in a guild and user in a direct message, where there is no member and no guild.',
    fix: 'Read interaction.member?.user ?? interaction.user.',
  },
  'discord-command-invalid': {
    severity: 'error',
    title: 'A declaration does not fit a slash command',
    meaning: 'Discord would refuse to register it.',
    fix: 'Rename or shorten it, or map it to a command with the platform\'s "encode". Leave skills that Discord does not serve out of its "skills".',
  },
} satisfies Record<string, CodeInfo>
