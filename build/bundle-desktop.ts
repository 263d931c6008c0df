// Bundles the tray app's three programs: the main process, the window's preload and the engine's thread.
import { build, mergeConfig, type InlineConfig } from 'vite';
import cli from './vite.cli';

function bundle(entry: string, outDir: string, emptyOutDir: boolean): Promise<unknown> {
  const config: InlineConfig = mergeConfig(cli, {
    ssr: { external: ['electron'] },
    build: { outDir, emptyOutDir, license: emptyOutDir && { fileName: 'licenses.md' } },
  });
  config.build!.rolldownOptions!.input = { [entry]: `main/desktop/${entry}.ts` };
  return build({ ...config, configFile: false });
}

await bundle('main', 'dist/desktop', true);
// On its own, since a sandboxed preload cannot load a shared chunk.
await bundle('preload', 'dist/desktop', false);
await bundle('worker', 'dist/engine', true);
