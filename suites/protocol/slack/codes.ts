import type { CodeInfo } from '../../../harness/core/finding.ts'

export const slackCodes = {
  'slack-challenge-unanswered': {
    severity: 'error',
    title: 'url_verification is not answered',
    meaning: 'Slack sends no events to a URL that does not return its challenge.',
    fix: 'Answer 200 with the challenge as text, as a form or as JSON.',
  },
  'slack-signature-unchecked': {
    severity: 'error',
    title: 'A bad Slack signature is accepted',
    meaning: 'Anyone could run commands as any user.',
    fix: 'Compare X-Slack-Signature with the HMAC-SHA256 of v0:TIMESTAMP:BODY before anything else, and answer 401.',
  },
  'slack-replay-accepted': {
    severity: 'error',
    title: 'A stale Slack request is accepted',
    meaning: 'A request that was once captured can be sent again at any time.',
    fix: 'Refuse a request whose X-Slack-Request-Timestamp is more than five minutes old.',
  },
  'slack-ack-late': {
    severity: 'error',
    title: 'Slack gets no acknowledgement within 3 seconds',
    meaning: 'The user sees a timeout for a command, and an event is sent again.',
    fix: 'Answer 200 first, then run the skill and post its result.',
  },
  'slack-ack-failed': {
    severity: 'error',
    title: 'A signed request is not acknowledged',
    meaning:
      'Slack shows the user a generic failure, or sends the event again. A skill that fails is a 200 too.',
    fix: 'Answer 200, and tell the user of a failure in a message.',
  },
  'slack-answer-missing': {
    severity: 'error',
    title: 'An acknowledged request is never answered',
    meaning: 'The user sees nothing happen.',
    fix: 'Post the result to response_url or with chat.postMessage in every case. In tests, take the base URL from SLACK_API_URL.',
  },
  'slack-event-runs-twice': {
    severity: 'error',
    title: 'A redelivered event runs twice',
    meaning: 'Slack sends an event again when its acknowledgement is late or lost, so the skill acts twice.',
    fix: 'Remember each event_id, and acknowledge a repeat without running it. Bolt does not do this for you.',
  },
  'slack-retry-dropped': {
    severity: 'error',
    title: 'A retry that arrives alone is dropped',
    meaning: 'When the first delivery never arrived, as during a deploy, the event is lost.',
    fix: 'Skip events by event_id, not by the X-Slack-Retry-Num header.',
  },
  'slack-response-url-overused': {
    severity: 'error',
    title: 'A response_url is used more than five times',
    meaning: 'Slack refuses the sixth message and all that follow.',
    fix: 'Send fewer messages, or use chat.postMessage.',
  },
  'slack-response-url-kept': {
    severity: 'error',
    title: 'An earlier response_url is used again',
    meaning: 'It expires 30 minutes after its command, and answers are lost from then on.',
    fix: 'Answer each command at its own response_url.',
  },
  'slack-message-too-long': {
    severity: 'error',
    title: "A message's blocks are too long for Slack",
    meaning:
      'Slack rejects more than 3,000 characters in a section, or more than 50 blocks. The user gets no answer.',
    fix: 'Split the answer over sections and messages, shorten it, or send it as "text" with no blocks.',
  },
  'slack-message-invalid': {
    severity: 'error',
    title: 'Slack rejects the form of a message',
    meaning:
      'An empty message, or a block with no text, gets no_text or invalid_blocks. The user gets no answer.',
    fix: 'Say in words that there is nothing to show, and leave out blocks that would be empty.',
  },
  'slack-echo-unescaped': {
    severity: 'error',
    title: 'Repeated text is not escaped',
    meaning: 'Whoever can run the command can make the app notify the whole channel.',
    fix: 'Replace &, < and > with &amp;, &lt; and &gt; in text that the app did not write.',
  },
} satisfies Record<string, CodeInfo>
