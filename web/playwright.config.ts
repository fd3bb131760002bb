import { defineConfig } from '@playwright/test'
import { findChromium } from './e2e/harness/programs'

export default defineConfig({
  testDir: 'e2e',
  // One server and one browser at a time, so that a small machine still plays in real time.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 20_000,
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] },
  },
})
