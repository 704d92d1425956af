import { mayWrite } from '../../harness/core/skill.ts'
import { defineSuite } from '../../harness/core/suite.ts'
import { codes } from './codes.ts'

export const stateSuite = defineSuite({
  name: 'state',
  codes,
  sharesSkills: true,
  unavailable: ({ library: { callable } }) =>
    callable.length > 1 || callable.some((skill) => !mayWrite(skill))
      ? undefined
      : 'it needs two skills that may be called: one that writes, and one that reads it back',
  run: async (context) => (await import('./run.ts')).run(context),
})
