import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';
import { licenses } from './licenses.ts';

const keepNames = { function: true, class: true };

export default defineConfig({
  root: fileURLToPath(new URL('..', import.meta.url)),
  publicDir: false,
  logLevel: 'warn',
  // These carry binaries that they find beside their own files.
  ssr: { noExternal: true, external: ['@photostructure/sqlite', 'fs-native-extensions', 'node-notifier'] },
  plugins: [
    licenses(),
    // Keeps the command runnable through `npm link` after a rebuild.
    { name: 'executable', writeBundle: ({ dir }) => fs.chmodSync(`${dir}/skillkeep.cjs`, 0o755) },
  ],
  build: {
    ssr: true,
    target: 'node20.19',
    outDir: 'dist/cli',
    reportCompressedSize: false,
    rolldownOptions: {
      input: {
        skillkeep: 'main/cli/skillkeep.ts',
        'build-thread': 'main/disk/build-thread.ts',
        'check-thread': 'main/engine/checks/check-thread.ts',
      },
      output: {
        format: 'cjs',
        entryFileNames: '[name].cjs',
        chunkFileNames: '[name]-[hash].cjs',
        // `import()` would start Node's ES module loader, which costs more than most commands do.
        dynamicImportInCjs: false,
        // Less text to parse at each start. Names stay, so that a stack trace can be read.
        minify: { compress: { keepNames }, mangle: { keepNames }, codegen: { asciiOnly: true } },
        comments: false,
      },
    },
  },
});
