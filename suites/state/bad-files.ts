// A file that is missing, or of another kind, gives a skill nothing to put in place of what is stored.
import { basename, dirname, extname, isAbsolute, join } from 'node:path'
import type { Field } from '../../harness/core/inputs.ts'
import { valueAt } from '../../harness/core/json.ts'
import { creates, looksDestructive } from '../../harness/inference/effects.ts'
import { watchDataFiles } from '../../harness/inference/files.ts'
import { amended, draft, type Survey } from '../../harness/inference/read-backs/index.ts'
import { succeeded } from '../../harness/oracle/classifier.ts'
import { placeFiles } from '../../harness/sequence/index.ts'
import type { StateContext } from './context.ts'
import { pathsOf, storeBeside } from './fixture.ts'
import { isShown, readRecords } from './readings.ts'
import { type Property, verifyUntilError } from './verify.ts'

function losesNothing(writer: Survey, store: Survey, field: Field, isMissing: boolean): Property {
  return async (test) => {
    const { context } = test
    // Drafting may make records of its own, or export them.
    const sound = await draft(context, writer)
    const { result: record, files: made } = await watchDataFiles(context, () => test.create(store))
    const usual = String(valueAt(sound?.call.args, field.path))
    if (!sound || !record || !(isMissing || isAbsolute(usual))) return undefined
    const word = context.markers.next()
    const path = join(dirname(usual), context.markers.next() + extname(usual))
    if (!isMissing) placeFiles({ ...sound.call, files: [{ path, text: `${word} is no data of yours\n` }] })
    const holder = (files: typeof made, texts: string[]): string | undefined =>
      files.find((file) => texts.some((text) => context.effects.read(file.path)?.includes(text)))?.path
    const markers = [...record.marks.values()]
    const file = holder(made, markers)
    const wasShown = isShown(await readRecords(context, store, record), record)

    const { result: write, files } = await watchDataFiles(context, () =>
      test.send(amended(sound, field, path)),
    )
    if (!write || write.outcome.kind === 'crashed' || write.outcome.kind === 'timed-out') return undefined
    context.count(1)
    const given = files.find((changed) => basename(changed.path) === basename(path))
    // It writes that file, or has understood it.
    if ((given && given.change !== 'deleted') || holder(made, [word])) return undefined
    const isErased = file !== undefined && !holder([...made, ...files], markers)
    const readings = await readRecords(context, store, record)
    if (readings.some(({ answer }) => answer.text.includes(word)) || isShown(readings, record))
      return undefined
    // A skill may turn to another store and leave the first as it is, or start anew on purpose.
    const mayBeMeant = succeeded(write.outcome) && creates(writer.skill)
    if (!isErased && (mayBeMeant || !wasShown || readings.length === 0)) return undefined
    // An import may skip what it cannot read, and say so.
    const isSure = isErased && !mayBeMeant && (isMissing || given !== undefined || !succeeded(write.outcome))
    const loss = isErased ? `erases from ${file}` : `makes ${readings[0]?.call.skill} lose`
    return {
      code: 'collateral-loss',
      severity: isSure ? 'error' : 'warning',
      place: isMissing ? 'a missing file' : 'a foreign file',
      message: `Given ${isMissing ? 'a file that does not exist' : 'a file with one line of plain text'}, it ${loss} what ${store.skill.name} has stored${given ? ', and takes that file away' : ''}.`,
      hint: 'Read and check the whole file first, and refuse the call if that fails. Leave the file as it is.',
      observed: write.outcome.text,
    }
  }
}

export async function checkBadFiles(context: StateContext, writer: Survey): Promise<void> {
  const store = looksDestructive({ ...writer.skill, annotations: {} })
    ? undefined
    : storeBeside(context, writer)
  for (const isMissing of store ? [true, false] : [])
    await verifyUntilError(
      context,
      pathsOf(context, writer).map((field) => losesNothing(writer, store!, field, isMissing)),
    )
}
