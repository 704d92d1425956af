export { judgeExchange } from '../../harness/oracle/checks/draft.ts'
