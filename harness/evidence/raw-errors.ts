export * from '../oracle/raw-errors.ts'
