import { spawnSync } from 'node:child_process'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { messageOf } from '../../core/errors.ts'

/** The innermost frame in the project's own code, as `file:line`. */
function placeIn(stack: string): string | undefined {
  const ours = fileURLToPath(new URL('../..', import.meta.url))
  return Array.from(stack.matchAll(/(?:^|\(|at |file:\/\/)(\/[^\n():]+:\d+)/gm), ([, place]) => place).find(
    (place) => !place?.includes('/node_modules/') && !place?.startsWith(ours),
  )
}

/** Node tells where an ES module's syntax is wrong only when the error ends a process. */
function locateSyntaxError(file: string): string | undefined {
  const { stderr } = spawnSync(process.execPath, ['--import', pathToFileURL(file).href, '--eval', '0'], {
    encoding: 'utf8',
    input: '',
    timeout: 10_000,
  })
  return /^(?:file:\/\/)?(\/.+:\d+\n.*\n[ \t]*\^*)/m.exec(stderr)?.[1]
}

/** Why a module could not be imported: the library's own message, and where. */
export function describeImportFailure(error: unknown, file: string): string {
  if (!(error instanceof Error)) return messageOf(error)
  const frames = error.stack?.replace(error.message, '') ?? ''
  const isParsing =
    error instanceof SyntaxError && /compileSourceTextModule|ModuleLoader\.moduleStrategy/.test(frames)
  const place = isParsing ? locateSyntaxError(file) : placeIn(frames)
  return `${error.name}: ${error.message}${place ? `\n  at ${place}` : ''}`
}
