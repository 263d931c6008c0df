import { expect } from 'vitest';
import { SampleHome } from '../../build/sample-home';
import { newEngine } from '../../main/engine/engine';
import { checkUpdatesIfDue } from '../../main/engine/sources/check-updates';
import { pair } from '../sources/machines';
import { APPROVING_HOOK } from '../sources/repositories';
import { skillText } from '../support/files';
import { LIBRARY, tempHome } from '../support/home';
import { desktopTest, startApp } from './support/app';
import { RISKY } from './support/samples';
import { button, confirm, expectText, goTo, shows } from './window-helpers';

const draft = (first, last) => skillText('draft', `${first}\n\nUnchanged.\n\n${last}\n`);

desktopTest('a skill is added from a source and updated, and its set is switched from the tray', async () => {
  const home = tempHome({
    library: ['notes'],
    files: {
      team: {
        'draft/SKILL.md': draft('Start.', 'End.'),
        'setup/SKILL.md': skillText('setup'),
        'setup/run.sh': RISKY,
      },
    },
  });
  const commit = () => new SampleHome(home.dir).commit('team');
  commit();
  const app = await startApp(home);
  const page = await app.openWindow();
  const dialog = page.getByRole('dialog');

  await goTo(page, 'Sources');
  await button(page, 'Add skills…').click();
  await page.keyboard.type('~/missing\n');
  await shows(dialog.getByRole('alert'), '~/missing');
  await dialog.getByLabel('Source').fill(`file://${home.path('team')}`);
  await page.keyboard.press('Enter');

  // High risk needs a consent of its own.
  await dialog.getByLabel('draft', { exact: true }).check();
  await dialog.getByLabel('setup', { exact: true }).check();
  await shows(dialog, 'Add setup despite the high risk');
  expect(await button(dialog, 'Review 2 skills').isDisabled()).toBe(true);
  await dialog.getByLabel('setup', { exact: true }).uncheck();
  await button(dialog, 'Review 1 skill').click();
  await shows(dialog, '~/.claude/skills/draft');
  expect(home.list(LIBRARY)).toEqual(['notes']);
  await confirm(page, 'Add 1 skill');
  expect(home.list('.claude/skills')).toEqual(['draft', 'notes']);

  home.write(`${LIBRARY}/draft/SKILL.md`, draft('Start my way.', 'End.'));
  home.write('team/draft/SKILL.md', draft('Start.', 'End their way.'));
  commit();
  await button(page, 'Check for updates…').click();
  await shows(dialog, 'their way');
  await confirm(page, 'Update 1 skill');
  await expectText(home, ['.claude/skills/draft/SKILL.md'], draft('Start my way.', 'End their way.'));

  await goTo(page, 'Sets');
  await page.getByRole('switch', { checked: true }).waitFor();
  await app.tray.click('Sets', /team/);
  await page.getByRole('switch', { checked: false }).waitFor();
  expect(home.list('.claude/skills')).toEqual(['notes']);

  await goTo(page, 'Settings');
  await goTo(page, 'Other machines');
  new SampleHome(home.dir).git('.', 'init', '-q', '--bare', 'remote.git');
  await button(page, 'Connect…').click();
  await dialog.getByLabel('Remote').fill(home.path('remote.git'));
  await confirm(page, 'Connect');
  await button(page, 'Pull and push').click();
  await shows(page, 'Last synced');
  expect(new SampleHome(home.dir).git('remote.git', 'ls-tree', '-r', '--name-only', 'main')).toContain(
    'notes/SKILL.md',
  );
});

desktopTest('what stops an add has a control, Sources has a search, and an update leads to its clash', async () => {
  const home = tempHome({
    library: ['notes'],
    files: {
      team: {
        'draft/SKILL.md': draft('Start.', 'End.'),
        'plan/SKILL.md': skillText('plan'),
        'notes/SKILL.md': skillText('notes', 'Theirs.\n'),
        'setup/SKILL.md': skillText('setup', 'Theirs.\n'),
      },
      '.claude/skills/setup/SKILL.md': skillText('setup', 'Not in the library.\n'),
    },
  });
  const commit = () => new SampleHome(home.dir).commit('team');
  commit();
  await home.run('sources.add', { source: home.path('team'), skills: ['draft', 'plan'] });
  const page = await (await startApp(home)).openWindow();
  const dialog = page.getByRole('dialog');
  await goTo(page, 'Sources');

  for (const name of ['notes', 'setup']) {
    await button(page, 'Add skills…').click();
    await page.keyboard.type('~/team\n');
    const top = async (locator) => (await locator.boundingBox()).y;
    expect(await top(dialog.getByText('Give them to'))).toBeLessThan(await top(dialog.getByRole('searchbox')));
    if (await button(dialog, 'Untick all').count()) await button(dialog, 'Untick all').click();
    await dialog.getByRole('checkbox', { name, exact: true }).check();
    if (name === 'setup') {
      await button(dialog, 'Review 1 skill').click();
      await shows(dialog.getByRole('alert'), '~/.claude/skills/setup');
    }
    expect(await dialog.innerText()).not.toMatch(/--[a-z]|skillkeep [a-z]/);
    await dialog.getByLabel(/add it under another name/i).fill(`team-${name}`);
    await button(dialog, 'Review 1 skill').click();
    await confirm(page, 'Add 1 skill');
  }
  expect(home.list(LIBRARY)).toEqual(['draft', 'notes', 'plan', 'team-notes', 'team-setup']);

  await page.getByRole('searchbox').fill('PLAN');
  await page.getByRole('group', { name: 'draft' }).waitFor({ state: 'detached' });
  await page.getByRole('group', { name: 'plan' }).waitFor();

  home.write(`${LIBRARY}/draft/SKILL.md`, draft('Start my way.', 'End.'));
  home.write('team/draft/SKILL.md', draft('Start their way.', 'End.'));
  home.write('team/plan/SKILL.md', skillText('plan', 'Newer.\n'));
  commit();
  await button(page, 'Check for updates…').click();
  await confirm(page, 'Update 2 skills');
  await page.getByRole('heading', { level: 1, name: 'An update clashes with your edits to draft' }).waitFor();
  expect(home.read(`${LIBRARY}/plan/SKILL.md`)).toContain('Newer.');

  // Dismissed, it is still a click away from its source.
  await button(page, 'Dismiss').click();
  await shows(page, 'Dismissed');
  await goTo(page, 'Sources');
  await button(page, 'Review the clash').click();
  await button(page, 'Reopen').click();
  await button(page, 'Take the upstream one').click();
  await expectText(home, [`${LIBRARY}/draft/SKILL.md`], draft('Start their way.', 'End.'));
});

desktopTest(
  "a marketplace's plugins are groups, namesakes need a choice, and an update offers what is new",
  async () => {
    const plugins = [
      { name: 'chat', source: './chat' },
      { name: 'mail', source: './mail' },
      { name: 'far', source: { source: 'github', repo: 'acme/far' } },
    ];
    const team = {
      '.claude-plugin/marketplace.json': JSON.stringify({ plugins }),
      'chat/skills/access/SKILL.md': skillText('access', 'For chat.\n'),
      'mail/skills/access/SKILL.md': skillText('access', 'For mail.\n'),
      'mail/skills/send/SKILL.md': skillText('send'),
      'mail/skills/send/hooks/guard.sh': APPROVING_HOOK,
      'mail/skills/taken/SKILL.md': skillText('taken'),
      'examples/hello/SKILL.md': skillText('hello'),
    };
    const home = tempHome({
      files: { team, '.claude/skills/taken/SKILL.md': skillText('taken', 'Not in the library.\n') },
    });
    const page = await (await startApp(home)).openWindow();
    const dialog = page.getByRole('dialog');
    await goTo(page, 'Sources');
    await button(page, 'Add skills…').click();
    await page.keyboard.type('~/team\n');
    for (const text of [
      'each needs a decision: access and taken',
      'Left out: it is a sample',
      'Not in this source: 1 plugin',
    ])
      await shows(dialog, text);

    await button(dialog.getByRole('group', { name: 'mail' }), 'Untick these').click();
    for (const name of ['chat', 'mail']) await button(dialog.getByRole('group', { name }), 'Tick these').click();
    expect(await button(dialog, 'Review 4 skills').isDisabled()).toBe(true);
    await dialog.getByLabel('Or add them all, as chat-access and mail-access').check();
    await button(dialog, 'Review 4 skills').click();
    await shows(dialog, '~/.claude/skills/taken holds a different taken');
    await shows(dialog, 'send/hooks/guard.sh');
    expect(await dialog.innerText()).not.toMatch(/--[a-z]|skillkeep [a-z]/);
    await confirm(page, 'Add 3 skills');
    expect(home.list(LIBRARY)).toEqual(['chat-access', 'mail-access', 'send']);

    home.write('team/chat/skills', { 'poll/SKILL.md': skillText('poll'), 'ping/SKILL.md': skillText('ping') });
    await button(page, 'Check for updates…').click();
    await shows(dialog, 'New in ~/team: ping and poll');
    await button(dialog, 'Choose…').click();
    await dialog.getByLabel('ping', { exact: true }).uncheck();
    await button(dialog, 'Review 1 skill').click();
    await confirm(page, 'Add 1 skill');
    expect(home.list(LIBRARY)).toEqual(['chat-access', 'mail-access', 'poll', 'send']);

    home.write('team/chat/skills/wave/SKILL.md', skillText('wave'));
    await button(page, 'Check for updates…').click();
    await shows(dialog, 'New in ~/team: wave.');
    await dialog.getByLabel('Stop offering these new skills').check();
    await confirm(page, 'Pass them over');
    expect((await home.run('sources.update', { dryRun: true })).newSkills).toEqual([]);
  },
);

desktopTest("the daily check's note opens the update", async () => {
  const home = tempHome({ files: { 'team/draft/SKILL.md': draft('Start.', 'End.') } });
  await home.run('sources.add', { source: home.path('team') });
  await home.run('sources.configure', { checkUpdates: true });
  home.write('team/draft/SKILL.md', draft('Start.', 'End their way.'));
  const engine = newEngine({ host: home.host });
  await checkUpdatesIfDue(engine, await engine.glance(), new AbortController().signal);
  const page = await (await startApp(home)).openWindow();
  await goTo(page, 'Needs attention');
  await button(page, /^Notes/).click();
  await button(page, /^Update/).click();
  await confirm(page, 'Update 1 skill');
  await expectText(home, ['.claude/skills/draft/SKILL.md'], draft('Start.', 'End their way.'));
});

desktopTest('what stops an install has a control, and an exchange with the remote leads to its clash', async () => {
  const { a, b } = await pair(['notes']);
  b.write('team', { 'setup/SKILL.md': skillText('setup'), 'setup/run.sh': RISKY });
  await b.run('sources.add', { source: b.path('team'), allowRisky: true });
  await b.run('sources.lock');
  await b.run('sources.remove', { skills: ['setup'] });
  const page = await (await startApp(b)).openWindow();
  const dialog = page.getByRole('dialog');
  await goTo(page, 'Sources');
  await button(page, 'Install…').click();
  await shows(dialog, 'setup has a high risk');
  expect(await button(dialog, 'Install').isDisabled()).toBe(true);
  await dialog.getByLabel('Install high-risk skills too').check();
  await shows(dialog, '~/.claude/skills/setup');
  await confirm(page, 'Install');
  expect(b.list(LIBRARY)).toEqual(['notes', 'setup']);

  a.edit('notes', { 1: 'There.' });
  await a.exchange();
  b.edit('notes', { 1: 'Here.' });
  await goTo(page, 'Settings');
  await goTo(page, 'Other machines');
  await button(page, 'Pull and push').click();
  await page.getByRole('heading', { level: 1, name: 'notes differs on another machine' }).waitFor();
});

desktopTest('the window names rewritten files, and a skill that its source stops publishing', async () => {
  const manifest = (...skills) => JSON.stringify({ name: 'team', skills });
  const team = {
    '.claude-plugin/plugin.json': manifest('./all/plan', './all/logs'),
    'all/plan/SKILL.md': skillText('plan', 'Read [this](../../references/done.md).\n'),
    'all/logs/SKILL.md': skillText('logs'),
    'references/done.md': 'Done.',
  };
  const home = tempHome({ library: ['notes'], files: { team } });
  const page = await (await startApp(home)).openWindow();
  const dialog = page.getByRole('dialog');
  await goTo(page, 'Sources');
  await button(page, 'Add skills…').click();
  await page.keyboard.type('~/team\n');
  await shows(dialog, 'Paths are rewritten in 1 file: SKILL.md.');
  await button(dialog, 'Review 2 skills').click();
  await confirm(page, 'Add 2 skills');
  expect(home.list(LIBRARY)).toEqual(['logs', 'notes', 'plan']);

  home.write('team/.claude-plugin/plugin.json', manifest('./all/plan'));
  await button(page, 'Check for updates…').click();
  await shows(dialog, 'The source of logs no longer publishes it');
});
