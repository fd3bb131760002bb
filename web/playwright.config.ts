import { defineConfig } from '@playwright/test'
import { findChromium } from './e2e/harness/programs'

const chromiumArgs = [
  '--disable-gpu',
  '--disable-quic',
  // A test opens a player by its address, where a person would have pressed Play.
  '--autoplay-policy=no-user-gesture-required',
  // No name but localhost resolves, so neither a page nor the browser itself reaches another host.
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
  // No page lives long enough to repay the optimising compilers.
  '--js-flags=--no-maglev --no-turbofan',
  // Each test's window would load the address bar's pop-ups and a spare renderer, which cost nearly as much as the test.
  // This replaces Playwright's own list, of which PaintHolding matters here: it delays input.
  '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess,PaintHolding',
]

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/harness/setup.ts',
  // With more, a small machine no longer plays in real time.
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    // Without a graphics card, each frame of an animation is drawn by the cores that run the tests.
    contextOptions: { reducedMotion: 'reduce' },
    actionTimeout: 20_000,
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findChromium(), args: chromiumArgs },
  },
})
