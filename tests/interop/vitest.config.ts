import { defineConfig } from 'vitest/config'
import base from '../../vitest.config.ts'

export default defineConfig({
  test: {
    ...base.test,
    include: ['tests/interop/*.test.ts'],
    exclude: [],
    globalSetup: ['tests/support/build.ts', 'tests/interop/install.ts'],
    testTimeout: 400_000,
  },
})
