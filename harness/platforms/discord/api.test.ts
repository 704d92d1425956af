import { expect, test } from 'vitest'
import { answerAsDiscord, Interaction } from './api.ts'
import { applicationId } from './payloads.ts'

test('an edit that overtakes the first response is the answer still', async () => {
  const interaction = new Interaction({ messageLimit: 2000 })
  answerAsDiscord(new Map([['token', interaction]]), {
    method: 'PATCH',
    path: `/api/v10/webhooks/${applicationId}/token/messages/@original`,
    query: new URLSearchParams(),
    body: { content: '{"sum":3}' },
    files: [],
    text: '',
  })
  interaction.respond({ type: 4, data: { content: 'Working on it…' } })
  expect(await interaction.answer(0)).toMatchObject({ kind: 'ok', value: { sum: 3 } })
  expect(interaction.posts.map(({ text }) => text)).toEqual(['Working on it…', '{"sum":3}'])
})
