// Starts the installed clients, and the built command, in a scratch home.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { RECIPES } from '../../main/harnesses/recipes';
import { TRUST } from './compare';

export const here = (relative) => fileURLToPath(new URL(relative, import.meta.url));
export const prefix = process.env.HARNESS_PREFIX;

// The launchers of these three are put in place by package scripts, which are not run.
const BINARIES = {
  'claude-code': `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  opencode: `opencode-linux-${process.arch}/bin/opencode`,
  cline: `@cline/cli-linux-${process.arch}/bin/cline`,
};

export function stop(message) {
  console.error(message);
  process.exit(2);
}

export function question(id, { home, dir, env }) {
  const recipe = RECIPES.get(id);
  const program = path.join(prefix, id, 'node_modules', BINARIES[id] ?? `.bin/${recipe.program}`);
  if (!fs.existsSync(program)) stop(`${program} is missing. Run test/conformance/install-clients.sh.`);
  // OpenCode loads no skill without ripgrep, which it would download. Codex comes with one.
  const ripgrep = `codex/node_modules/@openai/codex-linux-${process.arch}/vendor/${os.machine()}-unknown-linux-musl/codex-path`;
  const PATH = [
    path.join(prefix, 'node/bin'),
    path.dirname(process.execPath),
    process.env.PATH,
    path.join(prefix, ripgrep),
  ].join(':');
  return {
    recipe,
    program,
    dir,
    seconds: 180,
    env: { HOME: home, PWD: dir, PATH, LANG: 'C.UTF-8', ...env, ...TRUST },
  };
}

export function skillkeep({ home, env }, ...args) {
  const argv = [here('../../dist/cli/skillkeep.cjs'), ...args, '--json'];
  const { stdout, status } = spawnSync(process.execPath, argv, {
    env: { HOME: home, PATH: process.env.PATH, ...env, ...TRUST },
    maxBuffer: 2 ** 28,
  });
  if (status !== 0 && status !== 1) stop(`${args.join(' ')} failed: ${stdout}`);
  return JSON.parse(stdout);
}
