import { join } from 'node:path'
import { expect, test } from 'vitest'
import { project } from '../../tests/support/gate.ts'
import { Boundary } from './boundary.ts'
import { touchCanaries } from './canary-probe.ts'
import { proveContainment } from './canary.ts'
import { Disposables } from './disposables.ts'

const prove = (touch) =>
  proveContainment(
    { touchCanaries: touch },
    new Boundary(new Disposables([], '.'), () => undefined),
    join(project(), 'canary'),
  )

test('a back end that lets a file or a connection through is found out', async () => {
  await expect(prove((file) => touchCanaries(file, 1))).rejects.toThrow('changed the canary file')
  await expect(prove((_, port) => touchCanaries('', port))).rejects.toThrow('reached the canary port')
  await expect(prove(() => touchCanaries('', 1))).resolves.toBeUndefined()
})
