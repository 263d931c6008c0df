import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

export default defineConfig({
  root: fileURLToPath(new URL('../renderer', import.meta.url)),
  base: './',
  logLevel: 'warn',
  build: { outDir: '../dist/window', emptyOutDir: true, target: 'chrome140', modulePreload: false },
});
