import { objectOf } from '../../schema/reading/keywords.ts'
import type { Encoding } from '../driver.ts'
import { asText, cannotFlatten } from '../parameters.ts'

/** Linux takes 128 KiB in one argument. */
const maxArgumentBytes = 100_000

export const cliEncoding: Encoding<string[]> = {
  encode: ({ args }) => Object.entries(objectOf(args)).map(([name, value]) => `--${name}=${asText(value)}`),
  cannotCarry: (skill, args) =>
    cannotFlatten(skill, args, (value, _, name) => {
      if (!/^[^=\0]+$/.test(name)) return 'a field whose name cannot be an option'
      if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER)
        return 'a number beyond 2^53'
      if (asText(value).includes('\0')) return 'the NUL character'
      return Buffer.byteLength(asText(value)) > maxArgumentBytes ? 'a value of more than 100 kB' : undefined
    }),
  payload: (argv) => argv,
  prompt: (text) => [text],
}
