import { expect, test } from 'vitest'
import type { Severity } from '../core/finding.ts'
import { defineSuite } from '../core/suite.ts'
import { Recorder } from './recorder.ts'

const suite = defineSuite({
  name: 'sample',
  codes: { changed: { severity: 'error', title: '', meaning: '', fix: '' } },
  run() {},
})

test.each([
  [['warning', 'error'], 1],
  [['error', 'warning'], 0],
  [['warning', 'error', 'error'], 1],
  [['warning', 'warning'], 0],
] as [Severity[], number][])('of %j with one id, the first of the gravest is kept', (severities, kept) => {
  const recorder = new Recorder(suite, (text) => text)
  severities.forEach((severity, at) => recorder.report({ code: 'changed', severity, message: `${at}` }))
  expect([...recorder.findings.values()]).toMatchObject([{ severity: severities[kept], message: `${kept}` }])
})
