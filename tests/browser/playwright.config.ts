import { defineConfig } from '@playwright/test'
import { findChromium } from '../../harness/system/chromium.ts'

export default defineConfig({
  testMatch: '*.spec.ts',
  outputDir: '../../.cache/playwright',
  reporter: 'list',
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: { launchOptions: { executablePath: findChromium() } },
})
