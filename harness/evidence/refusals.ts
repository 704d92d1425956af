export * from '../oracle/refusals.ts'
