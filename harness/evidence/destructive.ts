export * from '../inference/effects.ts'
