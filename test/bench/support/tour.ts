// One home taken through every command. Whatever a command works on is a tenth of the library, so it grows too.
import fs from 'node:fs';
import path from 'node:path';
import { assertCopies, generateSkills, writeSkill } from './corpus';
import { CHECKOUT, commitAll, git, HARNESSES } from './home';
import { peakRssOf, timed } from './processes';

export const PROJECTS = 20;

const append = (folder, name) => fs.appendFileSync(path.join(folder, name, 'SKILL.md'), 'One more line.\n');

/** Each has three skills and two context files of its own, and gets two library skills. Every other one shares. */
function makeProjects(stage, { names }) {
  const top = stage.folder('projects');
  const projects = Array.from({ length: PROJECTS }, (_, index) => {
    const folder = path.join(top, `project-${index}`);
    generateSkills(path.join(folder, '.agents/skills'), 3, `own-${index}`);
    writeSkill(folder, { 'AGENTS.md': 'Run the tests.\n', 'CLAUDE.md': '@AGENTS.md\n' });
    commitAll(folder);
    return { path: folder, skills: [index, index + 1].map((at) => names[at % names.length]), share: index % 2 === 0 };
  });
  return { top, projects };
}

function bytesIn(folder) {
  const files = fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.reduce((sum, { parentPath, name }) => sum + fs.statSync(path.join(parentPath, name)).size, 0);
}

async function looking({ look, library, top, projects }) {
  const [skill, project] = [library.names[0], projects[0].path];
  await look('sync, no change', 'sync');
  await look('sync --dry-run', 'sync', '--dry-run');
  await look('status', 'status');
  await look('diagnose', 'diagnose');
  await look('diagnose DIR', 'diagnose', project);
  await look('diagnose --skill', 'diagnose', '--skill', skill);
  for (const check of ['validate', 'lint', 'scan']) await look(check, check, library.folder);
  await look('history', 'history');
  await look('history SKILL', 'history', skill);
  await look('harnesses', 'harnesses');
  await look('project list', 'project', 'list');
  await look('project find', 'project', 'find', top);
  await look('set list', 'set', 'list');
}

async function switching({ change, tenth, projects }) {
  await change('disable HARNESS', 'disable', HARNESSES[0]);
  await change('enable HARNESS', 'enable', HARNESSES[0]);
  await change('disable --skill', 'disable', HARNESSES[0], '--skill', tenth[0]);
  await change('enable --skill', 'enable', HARNESSES[0], '--skill', tenth[0]);
  await change('set add, a tenth', 'set', 'add', 'tenth', ...tenth);
  await change('set off', 'set', 'off', 'tenth');
  await change('set on', 'set', 'on', 'tenth');
  await change('project configure --set', 'project', 'configure', projects[1].path, '--set', 'tenth');
  await change('project remove', 'project', 'remove', projects[1].path);
  await change('project add', 'project', 'add', projects[1].path, '--share');
}

async function editing({ change, look, library, tenth, roots }) {
  for (const name of tenth) append(library.folder, name);
  await change('sync, a tenth edited', 'sync');
  await change('restore', 'restore', tenth[0]);
  for (const name of tenth) {
    // A link has to give way to a folder before it can drift.
    fs.rmSync(path.join(roots[0], name), { recursive: true });
    fs.cpSync(path.join(library.folder, name), path.join(roots[0], name), { recursive: true });
    append(roots[0], name);
  }
  const drifted = await change('sync, a tenth drifted', 'sync', '--json');
  const id = drifted && JSON.parse(drifted.stdout).findings.find(({ kind }) => kind === 'drift')?.id;
  await look('diff', 'diff', String(id));
  await change('resolve', 'resolve', String(id), 'adopt');
  await change('undo a resolve', 'undo');
  for (const name of tenth) fs.rmSync(path.join(roots[0], name), { recursive: true });
  await change('sync, a tenth put back', 'sync');
  await change('forget', 'forget', tenth[0]);
}

async function importing({ change, look, tenth, roots }) {
  const names = generateSkills(roots[0], tenth.length, 'found');
  await look('import, preview', 'import');
  await change('import --all, a tenth', 'import', '--all');
  await change('undo an import', 'undo');
  for (const name of names) fs.rmSync(path.join(roots[0], name), { recursive: true });
}

async function adding({ measure, change, look, tenth, stage, library }) {
  const source = path.join(stage.folder('source'), 'upstream');
  const names = generateSkills(path.join(source, 'skills'), tenth.length, 'added');
  // These commands can end with status 1 for a skill that they left out, and would then seem quick.
  const arrived = (command) =>
    measure(`${command}: checking its result`, () => {
      for (const name of names) assertCopies(path.join(source, 'skills', name), [path.join(library.folder, name)]);
    });
  commitAll(source);
  await change('add, a tenth', 'add', `file://${source}`);
  for (const name of names) append(path.join(source, 'skills'), name);
  commitAll(source);
  await change('update, a tenth', 'update');
  await arrived('update');
  await change('lock', 'lock');
  await look('lock --check', 'lock', '--check');
  for (const name of names) fs.rmSync(path.join(library.folder, name), { recursive: true, force: true });
  await change('install, a tenth', 'install');
  await arrived('install');
  await change('remove', 'remove', names[0]);
}

async function resident({ measure, home, library, projects, stage }) {
  await measure('watch, until ready', async () => {
    const daemon = await home.daemon();
    const mb = peakRssOf(daemon.pid);
    await daemon.stop();
    return { ms: daemon.readyMs, mb };
  });
  const script = path.join(import.meta.dirname, 'window-actions.ts');
  const loader = path.join(CHECKOUT, 'node_modules/tsx/dist/loader.mjs');
  const command = [process.execPath, '--import', loader, script, library.names[0], projects[0].path, HARNESSES[0]];
  const all = await measure('window: all of the actions below', () => timed(command, home.dir));
  for (const [name, ms] of all ? JSON.parse(all.stdout) : []) await measure(`window: ${name}`, () => ({ ms }));
  await measure('init', () => stage.home().cli('init', '--library', library.folder), true);
}

async function remote({ change, stage }) {
  const bare = stage.folder('remote');
  git(bare, 'init', '-q', '--bare', '-b', 'main');
  await change('remote set', 'remote', 'set', bare);
  await change('remote sync', 'remote', 'sync');
}

/** With the first words of the steps in each, so that `--commands` can leave whole parts out. */
const PARTS = [
  [looking, ['']],
  [resident, ['watch', 'window', 'init']],
  [switching, ['disable', 'enable', 'set', 'project']],
  [editing, ['sync', 'restore', 'diff', 'resolve', 'undo', 'forget']],
  [importing, ['import', 'undo']],
  [adding, ['add', 'update', 'lock', 'install', 'remove']],
  [remote, ['remote']],
];

export async function runTour(stage, size, mode, measure) {
  const library = stage.library(size);
  const weight = bytesIn(library.folder);
  const { top, projects } = makeProjects(stage, library);
  const home = stage.home(library, { mode, projects });
  const look = (name, ...args) => measure(name, () => home.cli(...args), true);
  const change = (name, ...args) => measure(name, () => home.cli(...args));
  await change('sync, first', 'sync');
  const tenth = library.names.slice(0, Math.ceil(library.names.length / 10));
  const context = { stage, measure, home, library, top, projects, tenth, look, change, roots: await home.sync() };
  for (const [part, words] of PARTS) {
    const isAsked = (typed) => words.some((word) => typed.startsWith(word) || word.startsWith(typed));
    if (stage.commands?.some(isAsked) ?? true) await part(context);
  }
  return { skills: library.names.length, weight };
}
