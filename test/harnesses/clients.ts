import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { tempFolder } from '../support/files';
import { tempHome } from '../support/home';

const STAND_IN = fileURLToPath(new URL('stand-in.cjs', import.meta.url));

/** As measured on the real clients, and written out here so that they do not follow the registry. */
export const RULES = {
  claude: { roots: ['~/.claude/skills', '.claude/skills'], moved: { '~/.claude': 'CLAUDE_CONFIG_DIR' } },
  cline: {
    roots: ['~/.agents', '~/.cline', '.agents', '.claude', '.cline', '.clinerules'].map((dir) => `${dir}/skills`),
  },
  cn: { roots: ['.continue/skills', '.claude/skills', '~/.continue/skills'], links: false, all: true },
};

/** A home whose PATH holds only the stand-ins that the test installs. */
export function homeWithClients({ env, ...options } = {}) {
  const bin = tempFolder();
  const log = path.join(bin, 'log');
  const { SYSTEMROOT, COMSPEC } = process.env;
  const home = tempHome({ library: ['notes'], ...options, env: { PATH: bin, SYSTEMROOT, COMSPEC, ...env } });
  return {
    ...home,
    install(program, changes = {}) {
      const rules = JSON.stringify({ ...RULES[program], ...changes, log });
      const script = `#!${process.execPath}\nrequire(${JSON.stringify(STAND_IN)})('${program}', ${rules});\n`;
      fs.writeFileSync(path.join(bin, program), script, { mode: 0o755 });
      fs.writeFileSync(path.join(bin, `${program}.cmd`), `@"${process.execPath}" "%~dp0${program}" %*\r\n`);
    },
    starts: () =>
      fs.existsSync(log)
        ? fs
            .readFileSync(log, 'utf8')
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line))
        : [],
    verify: async (input = {}) => (await home.run('harnesses.verify', input)).results[0],
    entry: async (id) => (await home.run('harnesses.list')).harnesses.find((entry) => entry.id === id),
  };
}

export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // An orphan stays a zombie in a container whose first process reaps nothing.
    return process.platform !== 'linux' || !/\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
