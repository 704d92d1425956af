export * from '../oracle/disguised-failures.ts'
