/**
 * The source of a library that stores notes in the file DATA. Its answers hold a clock, a pid and a coin toss,
 * none of which is a difference between versions.
 */
export function notesLibrary({ greeting = 'Hello', format = 1, migrates = false, extra = '' } = {}) {
  return `
    import { existsSync, readFileSync, writeFileSync } from 'node:fs'
    ${extra}
    const file = process.env.DATA ?? new URL('data.json', import.meta.url)
    const load = () => (existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : [])
    const textOf = (note) => note.text ${format === 2 ? '?? note.body' : ''}
    if (${migrates}) writeFileSync(file, JSON.stringify(load().map((note) => ({ id: note.id, body: textOf(note) }))))

    const skill = (name, fields, readOnlyHint) => ({
      name,
      description: name,
      parameters: { type: 'object', properties: Object.fromEntries(fields.map((field) => [field, { type: 'string' }])), required: fields },
      annotations: { readOnlyHint, openWorldHint: false },
    })
    export default {
      skills: () => [skill('greet', ['name'], true), skill('get_status', [], true), skill('add_note', ['text'], false), skill('list_notes', [], true)],
      call(name, args) {
        if (name === 'greet') return { greeting: '${greeting}, ' + args.name }
        if (name === 'get_status') return { pid: process.pid, time: new Date().toString(), coin: Math.random() < 0.5, count: load().length }
        if (name === 'list_notes') return { notes: load().map((note) => ({ id: note.id, text: textOf(note) })) }
        const notes = load()
        writeFileSync(file, JSON.stringify([...notes, { id: notes.length + 1, ${format === 2 ? 'body' : 'text'}: args.text }]))
        return { id: notes.length + 1 }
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
