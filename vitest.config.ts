import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

export default defineConfig({
  test: {
    include: ['{harness,suites,tests}/**/*.test.ts'],
    exclude: ['tests/interop/**', 'tests/package/**', '**/node_modules/**'],
    globalSetup: 'tests/support/build.ts',
    // Deadlines here only end a stuck test; speed is measured in bench/.
    testTimeout: 180_000,
    hookTimeout: 600_000,
    isolate: false,
    // A test spends much of its time waiting for the processes that it has started.
    maxWorkers: availableParallelism() + 1,
  },
})
