import { tmpdir } from 'node:os'
import { Dice } from './dice.ts'
import { randomStyle } from './passes/random.ts'
import type { Validator } from './validator.ts'
import { fullStyle, minimalStyle, type Style } from './values/builder.ts'
import { Workshop } from './workshop.ts'

const attempts = 8

/** Valid values for a schema of any type. Each gives `undefined` when it finds none. */
export interface Sampler {
  /** Plausible values for the required parts. Each variant prefers other branches and values. */
  minimal(variant?: number): unknown
  /** The same with every optional part. */
  full(variant?: number): unknown
  /** The next of a seeded series, with awkward text and numbers. */
  random(): unknown
}

/** For values that no skill is called with, such as a mock's answers. Arguments come from `createInputs`. */
export function createSampler(validator: Validator, seed: number): Sampler {
  const workshop = new Workshop(validator, { scratch: tmpdir(), writes: false, destroys: false }, seed)
  const dice = new Dice(seed, 'sampler')

  function make(style: Style, variant: number, marks?: Dice): unknown {
    for (let attempt = 0; attempt < attempts; attempt++) {
      const value = workshop.builder(variant + attempt, style, marks).any(workshop.roots)
      if (value !== undefined && workshop.isValid(value)) return value
    }
    return undefined
  }

  return {
    minimal: (variant = 0) => make(minimalStyle, variant),
    full: (variant = 0) => make(fullStyle, variant),
    random: () => make(randomStyle(workshop, dice), dice.between(0, 999), dice),
  }
}
