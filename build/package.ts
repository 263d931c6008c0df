// `npm run package [-- TARGET...]`: this system's packages, or only the named ones, in release/.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { build, Platform } from 'electron-builder';
import { config } from './electron-builder';

const { positionals: targets, values } = parseArgs({ allowPositionals: true, options: { output: { type: 'string' } } });

// Packages the runtime in this folder instead of downloading the version that package.json names.
const electronDist = process.env.ELECTRON_OVERRIDE_DIST_PATH;
const runtime = electronDist && {
  electronDist,
  electronVersion: fs.readFileSync(path.join(electronDist, 'version'), 'utf8').trim(),
};

await build({
  projectDir: path.join(import.meta.dirname, '..'),
  targets: Platform.current().createTarget(targets.length > 0 ? targets : null),
  config: { ...config, ...runtime, directories: { ...config.directories, ...values } },
  publish: 'never',
});
