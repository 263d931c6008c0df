// npm runs this after `npm ci`, before `npm pack` and for an install from a git URL. It is plain JavaScript because
// the tools may be missing: with `--global`, npm passes that option on and installs none of them in its clone.
import { execSync } from 'node:child_process';
import fs from 'node:fs';

const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

// npm would link the global package to that clone, delete the clone, and report success.
const { npm_config_global: isGlobal, npm_config_install_links: copies, _PACOTE_NO_PREPARE_: inClone } = process.env;
if (isGlobal === 'true' && inClone && copies !== 'true') {
  console.error('A global install from a git URL needs one more option: npm install --global --install-links URL');
  process.exit(1);
}

if (!fs.existsSync('node_modules/vite'))
  run('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund');
run('npm run build:cli');
