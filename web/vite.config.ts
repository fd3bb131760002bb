import { appendFile, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import react from '@vitejs/plugin-react'
import type { Plugin } from 'vite'
import { defineConfig } from 'vitest/config'

const server = process.env.ALCOVE_URL ?? 'http://127.0.0.1:7420'

const licences = 'licences.txt'

/** Adds the notices of libraries that a package carries inside itself, which Vite cannot see. */
function vendoredNotices(source: string): Plugin {
  return {
    name: 'vendored-notices',
    async writeBundle({ dir = '' }) {
      await appendFile(join(dir, licences), `\n${await readFile(new URL(source, import.meta.url))}`)
    },
  }
}

export default defineConfig({
  base: './',
  plugins: [react(), vendoredNotices('src/features/read/book/foliate-notices.txt')],
  server: {
    // The Host header is kept, so that the server's cross-origin protection sees one origin.
    proxy: { '^/(api|stream)/': { target: server, changeOrigin: false } },
  },
  build: {
    assetsInlineLimit: 0,
    license: { fileName: licences },
    rolldownOptions: {
      output: {
        // Libraries change less often than the app, so they stay cached and their committed copies stay put.
        codeSplitting: {
          groups: [
            { name: 'react', test: /node_modules[\\/](react|react-dom|scheduler)[\\/]/, priority: 2 },
            { name: 'tanstack', test: /node_modules[\\/]@tanstack[\\/]/, tags: ['$initial'], priority: 1 },
            { name: 'vendor', test: /node_modules[\\/].*\.[cm]?js$/, tags: ['$initial'] },
          ],
        },
      },
    },
  },
  test: { include: ['src/**/*.test.{ts,tsx}'] },
})
