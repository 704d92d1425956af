import { preview } from '../../../harness/evidence/text.ts'
import { succeeded } from '../../../harness/oracle/classifier.ts'
import type { Agenda } from '../../../harness/search/agenda.ts'
import { holdsSql } from '../../../harness/search/mutations/documents.ts'
import type { Entry } from '../../../harness/search/types.ts'
import type { Fixture } from './fixture.ts'
import { itemsIn } from './records.ts'

const spellings: ((query: string) => string)[] = [
  (query) => `${query} -- all`,
  (query) => `/* all */ ${query}`,
  (query) => `-- all\n${query};`,
  (query) => query.replace('SELECT', 'select').replace(' FROM', '\nfrom'),
]

/** A comment, a line break or the letter case of a keyword does not change how many rows a query gives. */
export async function checkSpellings(fixture: Fixture, { mutator, best }: Agenda): Promise<void> {
  const field = mutator.fields.find((one) => holdsSql(mutator, one))
  for (const { name, columns, entry } of field ? [...mutator.shared.tables.values()].slice(0, 2) : []) {
    const query = `SELECT ${columns[0] ?? '*'} FROM ${name}`
    const token = { key: 'table name', value: name, origin: 'content' as const, entry }
    const drafts = [query, ...spellings.map((spell) => spell(query)), query].flatMap(
      (text) => mutator.put(best, field!, text, token) ?? [],
    )
    const inserts = fixture.search.history.entries
      .filter(
        ({ args, outcome }) => succeeded(outcome) && JSON.stringify(args).includes(`INSERT INTO ${name} `),
      )
      .slice(0, 1)
    const [plain, ...others] = await fixture.search.send(drafts)
    const again = others.pop()
    const isFaulty = others.some((other) =>
      fixture.expect(field!.name, { steps: [...inserts, plain!, other, again!], about: other }, (run) => {
        const [first, count, last] = [plain!, other, again!].map((one: Entry) => itemsIn(run(one))?.length)
        if (!first || first !== last || count === undefined || count === first) return undefined
        return {
          message: `It gives ${first} rows for ${preview(query)}, and ${count} for the same query spelt another way.`,
          diff: [
            { label: 'plain', text: run(plain!).outcome.text },
            { label: 'spelt otherwise', text: run(other).outcome.text },
          ],
        }
      }),
    )
    if (isFaulty) return
  }
}
