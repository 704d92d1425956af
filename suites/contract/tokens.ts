import { estimateTokenCount } from 'tokenx'
import type { Exhibit } from '../../harness/core/report.ts'
import type { Skill } from '../../harness/core/skill.ts'
import { sumOf } from '../../harness/evidence/groups.ts'
import { percent } from '../../harness/evidence/percent.ts'
import { plural } from '../../harness/evidence/text.ts'

const costliestShown = 5

/** What the declarations add to every request. An estimate, since each model has its own tokenizer. */
export function tokenCost(skills: readonly Skill[]): Exhibit {
  const costs = skills
    .map(({ name, description, inputSchema }) => ({
      name,
      tokens: estimateTokenCount(JSON.stringify({ name, description, parameters: inputSchema })),
    }))
    .sort((one, other) => other.tokens - one.tokens)
  const total = sumOf(costs, ({ tokens }) => tokens)
  return {
    kind: 'table',
    title: `The declarations cost about ${plural(total, 'token')} in each request`,
    columns: ['Costliest skills', 'Tokens', 'Share'],
    rows: costs.slice(0, costliestShown).map(({ name, tokens }) => [name, tokens, percent(tokens / total)]),
  }
}
