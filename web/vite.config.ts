import { gzipSync } from 'node:zlib'
import react from '@vitejs/plugin-react'
import type { Plugin } from 'vite'
import { defineConfig } from 'vitest/config'

const server = process.env.ALCOVE_URL ?? 'http://127.0.0.1:7420'

/** Fails the build when the entry and all that it imports statically outgrow the limit, gzipped. */
function firstPageBudget(limitBytes: number): Plugin {
  return {
    name: 'first-page-budget',
    writeBundle(_, bundle) {
      const chunks = Object.values(bundle).filter((file) => file.type === 'chunk')
      const needed = new Set(chunks.filter((chunk) => chunk.isEntry))
      let bytes = 0
      for (const chunk of needed) {
        bytes += gzipSync(chunk.code).length
        for (const other of chunks) if (chunk.imports.includes(other.fileName)) needed.add(other)
      }
      const report = `The first page needs ${bytes} bytes of compressed script; the limit is ${limitBytes}.`
      if (bytes > limitBytes) this.error(report)
      this.info(report)
    },
  }
}

export default defineConfig({
  base: './',
  plugins: [react(), firstPageBudget(250_000)],
  server: {
    // The Host header is kept, so that the server's cross-origin protection sees one origin.
    proxy: { '^/(api|stream)/': { target: server, changeOrigin: false } },
  },
  build: {
    assetsInlineLimit: 0,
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
