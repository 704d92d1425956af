import fc from 'fast-check'
import { expect, test } from 'vitest'
import { GateError } from '../core/errors.ts'
import { commands } from './commands/index.ts'
import { mergeCommand } from './commands/merge.ts'
import { runCommand } from './commands/run.ts'
import { flagsOf, parseInvocation } from './parse.ts'

const seeded = { seed: 1, numRuns: 500 }
const overridesOf = (args) => parseInvocation(runCommand, args).source.overrides

test('any words are read, or refused with a message', () => {
  const flags = commands.flatMap(flagsOf).map(({ usage }) => usage.split(' ')[0])
  const word = fc.oneof(fc.constantFrom(...flags, '--', '-', '--__proto__', '--=', ''), fc.string())
  fc.assert(
    fc.property(fc.constantFrom(...commands), fc.array(word, { maxLength: 5 }), (command, args) => {
      try {
        return parseInvocation(command, args).positionals.every((positional) => args.includes(positional))
      } catch (error) {
        return error instanceof GateError
      }
    }),
    seeded,
  )
})

test('what follows "--" is the command, word for word, and sets no option', () => {
  const words = fc.array(fc.oneof(fc.string(), fc.constantFrom('--', '--allow', '--strict')), {
    minLength: 1,
  })
  fc.assert(
    fc.property(words, (command) => {
      expect(overridesOf(['--', ...command])).toEqual({ target: { command, cwd: process.cwd() } })
    }),
    seeded,
  )
})

test('a list is the same repeated or joined with commas', () => {
  const globs = fc.array(fc.stringMatching(/^[a-z_*]{1,5}(\{a,b\})?$/), { minLength: 1 })
  fc.assert(
    fc.property(globs, (skip) => {
      expect(overridesOf(skip.flatMap((glob) => ['--skip', glob]))).toEqual({ skip })
      expect(overridesOf([`--skip=${skip.join(', ')}`])).toEqual({ skip })
    }),
    seeded,
  )
})

test('"--" with nothing after it does not fall back on the config', () => {
  expect(() => overridesOf(['--'])).toThrow('No command follows')
})

test('to a command that starts no library, "--" only ends the options', () => {
  expect(parseInvocation(mergeCommand, ['--', '-shards']).positionals).toEqual(['-shards'])
})

test.each(['--out', '--config', '--lock', '--seed'])('%s refuses what an unset variable leaves', (flag) => {
  expect(() => overridesOf([flag, ''])).toThrow(`${flag} is empty`)
})
