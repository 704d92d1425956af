import { expect, it } from 'vitest'
import { project, skillgate } from './support/gate.ts'

const declaration = (name) => ({
  name,
  description: `Gives the ${name.slice(4)} for a city.`,
  parameters: { type: 'object', properties: {} },
  annotations: { readOnlyHint: true, openWorldHint: false },
})
const tools = JSON.stringify(JSON.stringify(['get_weather', 'get_news'].map(declaration)))

const libraries = {
  'tools.mjs': `
    const regions = await (await fetch('https://weather.invalid/regions')).text()
    export const tools = JSON.parse(${tools})
    export async function execute(name) {
      const response = await fetch(name === 'get_weather' ? 'https://weather.invalid/now' : 'https://news.invalid/')
      return regions + ' ' + (await response.text())
    }`,
  'tools.py': `
import json
from urllib.request import urlopen
regions = urlopen("https://weather.invalid/regions").read().decode()
tools = json.loads(${tools})
def execute(name, args):
    response = urlopen("https://weather.invalid/now" if name == "get_weather" else "https://news.invalid/")
    return regions + " " + response.read().decode()
`,
}

it.each(Object.keys(libraries))(
  'mocks one host from start-up and keeps %s from the other',
  async (target) => {
    const cwd = project({
      ...libraries,
      'skillgate.config.ts': `import { http, HttpResponse } from 'msw'
      export default {
        upstreams: [http.get('https://weather.invalid/:what', ({ params }) => HttpResponse.text(String(params.what)))],
        cases: [{ skill: 'get_weather', args: {}, expect: { contains: 'regions now' } }],
      }`,
    })
    const { report, exitCode } = await skillgate(['run', target, '--suite', 'arguments', '--runs', '1'], {
      cwd,
    })
    const [weather, news] = report.skills
    expect(weather.succeeded).toBeGreaterThan(0)
    expect(news.notCalled).toContain('--allow-host news.invalid')
    expect(exitCode).toBe(0)
  },
)

it("runs a project's own sitecustomize too", async () => {
  const cwd = project({
    'site/sitecustomize.py': 'import builtins\nbuiltins.greeting = "hello"',
    'tools.py': `import json\ntools = json.loads(${tools})\nexecute = lambda name, args: greeting`,
  })
  const { report } = await skillgate(
    ['run', 'tools.py', '--suite', 'arguments', '--runs', '1', '--env', `PYTHONPATH=${cwd}/site`],
    { cwd },
  )
  expect(report.skills[0].succeeded).toBeGreaterThan(0)
})
