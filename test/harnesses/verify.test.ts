import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { harnessById } from '../../main/harnesses/registry';
import { runCli } from '../cli/run';
import { skillText } from '../support/files';
import { CLI } from '../support/home';
import { homeWithClients, isRunning, RULES } from './clients';

async function synced(program, changes = {}, options = {}) {
  const id = { claude: 'claude-code', cline: 'cline', cn: 'continue' }[program];
  const home = homeWithClients({ config: { harnesses: { [id]: true } }, ...options });
  home.install(program, changes);
  await home.sync();
  return home;
}

describe('a client that agrees', () => {
  test.each(['claude', 'cline', 'cn'])('%s is verified, with its version and the date', async (program) => {
    const home = await synced(program);
    const result = await home.verify();
    expect(result).toMatchObject({ verdict: 'verified', version: '1.2.3', listed: 1, problems: [] });
    expect(result.canaries.map(({ method }) => method)).toEqual(expect.arrayContaining(['link', 'mirror']));
    const { verification } = await home.entry(result.id);
    expect(verification).toMatchObject({ state: 'verified', version: '1.2.3', rerun: false });
    expect(Date.now() - Date.parse(verification.at)).toBeLessThan(60_000);
  });

  test('canaries stay in a scratch home, which gets no keys and is removed', async () => {
    const home = await synced('claude', {}, { env: { ANTHROPIC_API_KEY: 'secret' } });
    const before = [home.snapshot('.claude'), home.snapshot('.skillkeep')];
    await home.verify();
    const [, trial, real] = home.starts();
    expect(real.env.HOME).toBe(home.dir);
    expect(trial.env.HOME).not.toContain(home.dir);
    expect(trial.env).not.toHaveProperty('ANTHROPIC_API_KEY');
    expect([trial.env.HOME, real.cwd].filter((folder) => fs.existsSync(folder))).toEqual([]);
    expect([home.snapshot('.claude'), home.snapshot('.skillkeep')]).toEqual(before);
  });

  test('a second account is asked about its own root', async () => {
    const config = { harnesses: { work: { like: 'claude-code', root: '~/work/skills' } } };
    const home = await synced('claude', {}, { config });
    const result = await home.verify({ harnesses: ['work'] });
    expect(result).toMatchObject({ verdict: 'verified', listed: 1 });
    expect(result.canaries).toContainEqual({
      root: home.path('work/skills'),
      method: 'link',
      expected: true,
      listed: true,
    });
    expect(home.list('work/skills')).toEqual(['notes']);
  });

  test('plugins, commands and skills that its listing hides are no disagreement', async () => {
    const hidden = skillText('hidden').replace('---\n', '---\nuser-invocable: false\n');
    const config = { harnesses: { 'claude-code': { skip: ['review'] } } };
    const files = { '.claude/skills/hidden/SKILL.md': hidden, '.claude/commands/review.md': 'Review.' };
    const home = await synced('claude', { adds: ['review', 'tools:pdf'] }, { config, files, library: ['review'] });
    expect(await home.verify()).toMatchObject({
      verdict: 'verified',
      summary: expect.stringContaining('also lists 2'),
    });
  });

  test('a project is compared when it is named', async () => {
    const files = { 'shop/.git/HEAD': '', 'shop/.claude/skills/deploy/SKILL.md': skillText('deploy') };
    const home = await synced('claude', {}, { files });
    expect(await home.verify({ dir: home.path('shop') })).toMatchObject({ verdict: 'verified', listed: 2 });
  });

  test('a new version of the client suggests a rerun, until it is done', async () => {
    const home = await synced('cline');
    const kinds = async () => (await home.run('sync.status')).findings.map(({ kind }) => kind);
    await home.verify();
    expect(await kinds()).toEqual([]);
    home.install('cline', { version: '2.0.0' });
    expect(await kinds()).toEqual(['verify-again']);
    expect((await home.entry('cline')).verification).toMatchObject({ version: '1.2.3', rerun: true });
    await home.verify();
    expect(await kinds()).toEqual([]);
  });
});

describe('a client that disagrees fails', () => {
  test.each([
    ['a root that it does not read', { roots: ['.claude/skills'] }, /does not load a copied skill from .*\.claude/],
    [
      'a root that it should not read',
      { roots: [...RULES.claude.roots, '~/.agents/skills'] },
      /loads a copied.*\.agents/,
    ],
    ['links that it ignores', { links: false }, /does not load a linked skill/],
    ['another order of precedence', { roots: RULES.claude.roots.toReversed() }, /in every root from <project>/],
    ['a name listed twice', { all: true }, /lists a name that is in every root/],
    ['a skill that it drops', { drops: ['notes'] }, /does not list notes/],
  ])('%s', async (_, changes, problem) => {
    const home = await synced('claude', changes);
    const { code, stdout } = await runCli(home, 'verify');
    expect(stdout).toMatch(problem);
    expect(code).toBe(1);
    expect((await home.entry('claude-code')).verification.state).toBe('failed');
  });

  test('a skill that is switched off for it', async () => {
    const home = await synced('claude', { adds: ['notes'] }, { config: { harnesses: { 'claude-code': false } } });
    expect((await home.verify()).differences).toMatchObject([{ kind: 'unexpected', skill: 'notes' }]);
  });

  test('a wrong fact in the registry', async () => {
    const facts = harnessById('continue');
    facts.followsLinks = true;
    onTestFinished(() => void (facts.followsLinks = false));
    const result = await (await synced('cn')).verify();
    expect(result).toMatchObject({ verdict: 'failed', differences: [{ kind: 'missing', skill: 'notes' }] });
  });
});

describe('a client that gives no answer is unverified', () => {
  test('one that hangs is ended, with what it started', async () => {
    const home = await synced('claude', { fault: 'hang' });
    const result = await home.verify({ timeout: 3 });
    expect(result).toMatchObject({ verdict: 'unverified', summary: expect.stringContaining('no answer in 3 seconds') });
    expect(home.starts().some(({ child }) => child)).toBe(true);
    await expect.poll(() => home.starts().filter(({ pid }) => isRunning(pid))).toEqual([]);
  });

  test.skipIf(process.platform === 'win32')('Ctrl-C ends it too, and removes the scratch home', async () => {
    const home = await synced('claude', { fault: 'hang' });
    const cli = spawn(process.execPath, [CLI, 'verify'], { env: home.host.env, stdio: 'ignore' });
    onTestFinished(() => void cli.kill());
    await expect.poll(() => home.starts().some(({ child }) => child)).toBe(true);
    cli.kill('SIGINT');
    await once(cli, 'exit');
    await expect.poll(() => home.starts().filter(({ pid }) => isRunning(pid))).toEqual([]);
    expect(fs.existsSync(home.starts()[0].env.HOME)).toBe(false);
  });

  test.each([
    ['cn', 'crash', 'exited with status 3 (Please log in.)'],
    ['cline', 'babble', 'in a form that Skillkeep does not know'],
    ['claude', 'babble', 'exited without answering'],
  ])('%s, on a %s', async (program, fault, cause) => {
    const result = await (await synced(program, { fault })).verify();
    expect(result).toMatchObject({ verdict: 'unverified', summary: expect.stringContaining(cause) });
  });

  test('passing the canaries is not enough, and an earlier success is withdrawn', async () => {
    const home = await synced('cline');
    await home.verify();
    home.install('cline', { fault: 'crash', faultIn: home.dir });
    expect((await home.verify()).verdict).toBe('unverified');
    expect((await home.entry('cline')).verification.state).toBe('expected');
  });

  test.each([
    [{ 'claude-code': true }, [], 'claude, is not on the PATH'],
    [{ cursor: true }, [], 'There is no way to ask Cursor'],
    [{ cursor: true }, ['Cursor'], 'no known way to ask'],
  ])('with nothing to start (%j, %j) the command exits with 1', async (harnesses, args, cause) => {
    const result = await runCli(homeWithClients({ config: { harnesses } }), 'verify', ...args);
    expect(result).toMatchObject({ code: 1, stdout: expect.stringContaining(cause) });
  });
});

test('only verify starts a client, and not on a dry run or on bad input', async () => {
  const home = await synced('claude');
  for (const args of [['status'], ['harnesses'], ['verify', '--dry-run']])
    expect((await runCli(home, ...args)).code).toBe(0);
  expect(await runCli(home, 'verify', 'claude-cod')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean claude-code?'),
  });
  expect(await runCli(home, 'verify', '--dir', 'nowhere')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a folder'),
  });
  expect(home.starts()).toEqual([]);
});

test('the daemon keeps syncing while it waits for a client', async () => {
  const home = await synced('claude', { fault: 'hang' });
  const daemon = await home.daemon();
  const waiting = daemon.run('harnesses.verify', {});
  await expect.poll(() => home.starts().some(({ child }) => child)).toBe(true);
  home.write('.skillkeep/skills/pdf/SKILL.md', skillText('pdf'));
  await expect.poll(() => home.list('.claude/skills')).toEqual(['notes', 'pdf']);
  process.kill(home.starts()[1].pid, 'SIGKILL');
  expect((await waiting).results).toMatchObject([{ verdict: 'unverified' }]);
});
