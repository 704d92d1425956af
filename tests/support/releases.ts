/**
 * The source of a library that stores notes in the file DATA. Its answers hold clocks, a pid, a coin toss and a
 * count, none of which is a difference between versions. It cannot list a note of size "fatal" unless it takes them.
 */
export function notesLibrary({
  greeting = 'Hello',
  format = 1,
  migrates = false,
  unit = 1,
  sizes = ['small'],
  tags = false,
  sweeps = false,
  extra = '',
} = {}) {
  return `
    import { existsSync, readFileSync, writeFileSync } from 'node:fs'
    ${extra}
    const file = process.env.DATA ?? new URL('data.json', import.meta.url)
    const load = () => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [])
    const save = (notes) => writeFileSync(file, JSON.stringify(notes)) ?? { id: notes.length }
    const textOf = (note) => note.text ${format === 2 ? '?? note.body' : ''}
    if (${migrates}) save(load().map((note) => ({ ...note, text: undefined, body: textOf(note) })))

    const sizes = ${JSON.stringify(sizes)}
    function show(note) {
      if (note.size === 'fatal' && !sizes.includes('fatal')) throw new Error('Unknown size.')
      const length = note.length / ${unit === 1 ? '1' : '(note.unit ?? 1)'}
      return { id: note.id, text: textOf(note), length, ${tags ? 'tags: note.tags' : ''} }
    }
    const skill = (name, required, readOnlyHint, optional) => ({
      name,
      description: name,
      parameters: { type: 'object', properties: { ...Object.fromEntries(required.map((field) => [field, { type: 'string' }])), ...optional }, required },
      annotations: { readOnlyHint, openWorldHint: false },
    })
    export default {
      skills: () => [
        skill('greet', ['name'], true),
        skill('get_status', [], true),
        skill('add_note', ['text'], false, { size: { enum: sizes } }),
        skill('list_notes', [], true),
        ${sweeps ? "skill('archive_notes', [], false)" : ''}
      ],
      call(name, args) {
        if (name === 'greet') return { greeting: '${greeting}, ' + args.name }
        if (name === 'get_status') return { pid: process.pid, time: new Date().toString(), uptime: Math.floor(process.uptime()), coin: Math.random() < 0.5, count: load().length }
        if (name === 'list_notes') return { notes: load().map(show) }
        if (name === 'archive_notes') return save([])
        const notes = load()
        const note = { id: notes.length + 1, ${format === 2 ? 'body' : 'text'}: args.text, size: args.size, length: args.text.length * ${unit}, unit: ${unit} }
        return save([...notes, { ...note, tags: ${tags ? "['new']" : 'undefined'} }])
      },
    }`
}

/** A web app around the library in the file that its first argument names. It follows that file with WATCH set. */
export const webApp = `
  import { readFileSync } from 'node:fs'
  import { createServer } from 'node:http'
  import { json } from 'node:stream/consumers'
  const open = () => import('data:text/javascript,' + encodeURIComponent(readFileSync(process.argv[2], 'utf8')))
  const first = await open()
  createServer(async (request, response) => {
    const library = (process.env.WATCH ? await open() : first).default
    const answer = library.call(request.url.split('/').at(-1), await json(request).catch(() => ({})))
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer))
  }).listen(process.env.PORT, '127.0.0.1')`
