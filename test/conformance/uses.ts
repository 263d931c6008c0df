// Has each real client use skills against the stand-in model, and compares `list` with what was done.
import fs from 'node:fs';
import path from 'node:path';
import { withScratch } from '../../main/disk/clients/scratch';
import { skillkeep } from './clients';
import { play } from './judge';
import { converse, DRIVEN } from './model';
import { sceneOf } from './scenes';

const CALLS = {
  'claude-code': (skill) => ({ name: 'Skill', input: { skill } }),
  codex: (skill, home) => ({ name: 'exec_command', input: { cmd: `cat ${home}/.skillkeep/skills/${skill}/SKILL.md` } }),
  copilot: (skill) => ({ name: 'skill', input: { skill } }),
  gemini: (name) => ({ name: 'activate_skill', input: { name } }),
  opencode: (name) => ({ name: 'skill', input: { name } }),
  qwen: (skill) => ({ name: 'skill', input: { skill } }),
};
/** Without a terminal, the other two cannot start a skill by its name. */
const TYPING = ['claude-code', 'codex', 'opencode', 'qwen'];

export function runUses(cache) {
  const text = (name) => `---\nname: ${name}\ndescription: About ${name}.\n---\nThe steps.\n`;
  const files = Object.fromEntries(
    ['called', 'typed', 'idle'].map((name) => [`home/.skillkeep/skills/${name}/SKILL.md`, text(name)]),
  );
  return withScratch(async (base) => {
    const { built } = await play(sceneOf({ files, clients: DRIVEN }), base, skillkeep);
    fs.symlinkSync(cache, path.join(built.home, '.cache'));
    const started = new Date().toJSON();
    const rows = {};
    for (const id of DRIVEN) {
      const countsOf = () => {
        const { skills } = skillkeep(built, 'list', '--harness', id);
        return skills.map(({ uses, lastUsed }) => (uses > 0 && lastUsed < started ? 'stale' : uses)).join(' ');
      };
      const call = () => converse(id, built, { tool: CALLS[id]('called', built.home) });
      await call();
      const first = countsOf();
      await call();
      if (TYPING.includes(id)) await converse(id, built, { prompt: '/typed', finishes: true });
      rows[id] = {
        'called, idle, typed': `${first}, then ${countsOf()}`,
        expected: `1 0 0, then 2 0 ${Number(TYPING.includes(id))}`,
      };
    }
    console.table(rows);
    return Object.values(rows).every((row) => row['called, idle, typed'] === row.expected);
  });
}
