import { project, skillgate } from './gate.ts'

export const harmless = { readOnlyHint: true, openWorldHint: false }

/**
 * The source of a module whose skills each take `n`, an integer from 0 to 9, behind sound validation.
 * A skill is the body of its handler, or `{ body, annotations }`.
 */
export function moduleOf(skills, before = '') {
  const entries = Object.entries(skills).map(([name, skill]) => ({
    name,
    annotations: harmless,
    ...(typeof skill === 'string' ? { body: skill } : skill),
  }))
  const parameters = {
    type: 'object',
    properties: { n: { type: 'integer', minimum: 0, maximum: 9, description: 'The size' } },
    required: ['n'],
  }
  const declarations = entries.map(({ name, annotations }) => ({
    name,
    description: `Does the ${name} task at the given size.`,
    parameters,
    annotations,
  }))
  return `import fs from 'node:fs'
${before}
const handlers = new Map([${entries.map(({ name, body }) => `['${name}', async (n) => { ${body} }]`)}])
export default {
  skills: () => ${JSON.stringify(declarations)},
  call(name, args) {
    if (!handlers.has(name)) return { error: 'No such skill.' }
    const n = args?.n
    return Number.isInteger(n) && n >= 0 && n <= 9 ? handlers.get(name)(n) : { error: 'n must be an integer from 0 to 9.' }
  },
}`
}

/** Gates `lib.mjs` in a project of its own. */
export function gateModule(source, args = [], files = {}) {
  return skillgate(['run', 'lib.mjs', ...args], { cwd: project({ 'lib.mjs': source, ...files }) })
}
