import { z } from 'zod'
import { choice, duration, oneOrMany } from './values.ts'

const globs = oneOrMany(z.string().min(1))
const location = z.string().min(1)

const name = z
  .string()
  .regex(/^[a-z0-9][a-z0-9._-]{0,63}$/, 'expected lower-case letters, digits, ".", "_" and "-"')
  .describe('Names the source in reports, and its file beside the lock file.')

const use = z
  .union([
    z.string().min(1),
    z.strictObject({
      item: z.string().min(1).describe('A glob of operations ("POST /orders"), methods or type names.'),
      skills: globs.optional().describe('The skills that a change would hit.'),
      fields: globs.optional().describe('The places that matter, such as "body.title". The default is all.'),
    }),
  ])
  .transform((written): Use => (typeof written === 'string' ? { item: written } : written))

const api = {
  name,
  uses: oneOrMany(use)
    .optional()
    .describe('What the library uses, beyond the requests that it is seen to make.'),
  fixtures: z
    .record(z.string(), globs)
    .optional()
    .describe('JSON or YAML files of payloads, by the name of the type or webhook that each must fit.'),
}

const baseUrl = z.string().optional().describe('The URL under which the library calls this API.')

const types = {
  sends: globs.optional().describe('Globs of the types that the library sends.'),
  receives: globs.optional().describe('Globs of the types that the library receives.'),
}

const source = z.union([
  z.strictObject({
    ...api,
    openapi: location.describe('The URL or file of an OpenAPI 3 or Swagger 2 document.'),
    only: globs.optional().describe('Globs of the operations to record. The default is all.'),
    baseUrl,
  }),
  z.strictObject({
    ...api,
    ...types,
    jsonSchema: location.describe(
      'The URL or file of a JSON Schema. "{revision}" is the newest dated folder.',
    ),
    revisions: location.optional().describe('The URL of a JSON list of those folders.'),
  }),
  z.strictObject({
    ...api,
    ...types,
    npm: location.describe('What `npm pack` takes: name@version, a tarball or a folder.'),
    entry: z.string().optional().describe('The declaration file to start from, if not the main one.'),
    methods: z.string().optional().describe('A class or interface whose nested members are RPC methods.'),
    baseUrl,
  }),
  z.strictObject({
    name,
    page: z.url({ protocol: /^https?$/ }).describe('The URL of a documentation page.'),
    selector: z.string().optional().describe('The CSS selector of its content.'),
    changelog: z.boolean().optional().describe('Show only what is added.'),
  }),
])

const builtIn = choice(['discord', 'slack', 'mcp', 'openai', 'anthropic'])

export const driftSettings = {
  lock: z.string().default('skillgate.lock.json').describe('The file that `skillgate lock` writes.'),
  offline: z
    .boolean()
    .default(false)
    .describe('`drift` and `lock` read only the sources that are local files.'),
  drift: z
    .strictObject({
      sources: oneOrMany(z.union([z.string().pipe(builtIn), source]))
        .default([])
        .describe('Built-in sources by name, and other APIs and pages to watch.'),
      locations: z
        .record(z.string(), location)
        .default({})
        .describe('Other places for built-in sources, such as a mirror or a pinned version, by source name.'),
      ignore: globs.default([]).describe('Globs of the names of sources to leave out.'),
      timeout: duration.default(60_000).describe('How long one source may take to read.'),
    })
    .prefault({}),
}

export interface Use {
  item: string
  skills?: string[]
  fields?: string[]
}

export type BuiltIn = z.output<typeof builtIn>
export type Source = z.output<typeof source>
export type PageSource = Extract<Source, { page: string }>
export type ApiSource = Exclude<Source, PageSource>
