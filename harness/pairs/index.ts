export * from '../inference/read-backs/index.ts'
