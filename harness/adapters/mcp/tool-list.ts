import { GateError } from '../../core/errors.ts'
import type { Skill } from '../../core/skill.ts'
import { maxSkills, readDeclarations } from '../declarations.ts'
import type { McpClient } from './client.ts'
import { resultOf } from './handshake.ts'
import { malformationsOfReply } from './malformations.ts'

const maxPages = 2000
/** A server may announce a change with every list that it gives. */
const maxRereads = 3

async function readPages(client: McpClient): Promise<unknown[]> {
  const pages: unknown[][] = []
  const cursors = new Set<unknown>()
  let cursor: unknown
  let count = 0
  do {
    if (cursors.has(cursor))
      throw new GateError(
        `The MCP server's tools/list never ends: it repeats the cursor ${JSON.stringify(cursor)}.`,
      )
    if (cursors.size === maxPages || count > maxSkills) {
      throw new GateError(
        `The MCP server's tools/list goes past the limit of ${maxPages} pages or ${maxSkills} tools.`,
      )
    }
    cursors.add(cursor)
    const reply = await client.request('tools/list', { cursor })
    const { tools, nextCursor } = resultOf(reply, 'tools/list')
    if (!Array.isArray(tools))
      throw new GateError("The MCP server's answer to tools/list has no list of tools.")
    client.note(malformationsOfReply(client.revision, 'tools/list', reply))
    pages.push(tools)
    count += tools.length
    // An empty string is a real cursor.
    cursor = nextCursor ?? undefined
  } while (cursor !== undefined)
  return pages.flat()
}

async function readSkills(client: McpClient): Promise<Skill[]> {
  let tools: unknown[]
  let reads = 0
  do {
    client.isListStale = false
    tools = await readPages(client)
  } while (client.isListStale && ++reads < maxRereads)
  client.isListStale = false
  // MCP has no default for a schema that is left out.
  return readDeclarations(tools).map((skill) => ({ ...skill, inputSchema: skill.declaration.inputSchema }))
}

/** A server's tools, read again whenever it says that they have changed. */
export class ToolList {
  /** Every tool that has been listed, as it was last declared. */
  skills: Skill[]
  listener: ((skills: Skill[]) => void) | undefined
  readonly #client: McpClient
  #byName: Map<string, Skill>
  /** Those that came or went during the run. A restart may take them away. */
  readonly #passing: Set<string>
  #listed: Set<string>
  #reading: Promise<void> | undefined

  private constructor(client: McpClient, skills: Skill[]) {
    this.skills = skills
    this.#client = client
    this.#passing = client.features.passingTools
    this.#listed = new Set(skills.map(({ name }) => name))
    this.#byName = new Map(skills.map((skill) => [skill.name, skill]))
  }

  static async read(client: McpClient): Promise<ToolList> {
    return new ToolList(client, await readSkills(client))
  }

  skill(name: string): Skill | undefined {
    return this.#byName.get(name)
  }

  isWithdrawn(name: string): boolean {
    return this.#passing.has(name) && !this.#listed.has(name)
  }

  /** Reads the list if it is out of date. If that fails the old one stands, and the next call shows why. */
  refresh(): Promise<void> | undefined {
    if (!this.#client.isListStale) return this.#reading
    return (this.#reading ??= readSkills(this.#client)
      .then(
        (listed) => this.#adopt(listed),
        () => {},
      )
      .finally(() => (this.#reading = undefined)))
  }

  #adopt(listed: Skill[]): void {
    const names = new Set(listed.map(({ name }) => name))
    for (const name of [...names, ...this.#listed])
      if (names.has(name) !== this.#listed.has(name)) this.#passing.add(name)
    this.#listed = names
    const changed = listed.filter(
      ({ name, declaration }) =>
        JSON.stringify(declaration) !== JSON.stringify(this.skill(name)?.declaration),
    )
    if (changed.length === 0 || this.#byName.size > maxSkills) return
    for (const skill of changed) this.#byName.set(skill.name, skill)
    this.skills = [...this.#byName.values()]
    this.listener?.(this.skills)
  }
}
