import { expect, test } from 'vitest';
import { scanTree } from '../../main/disk/tree';
import { Results } from '../../main/engine/checks/results';
import { newEngine } from '../../main/engine/engine';
import { tempHome } from '../support/home';
import { THEFT } from './scan-cases';
import { text } from './skill';

test('a skill outside the library is scanned once for each content, local files included, and nothing is written', async () => {
  const home = tempHome({ config: null, files: { 'new/notes': { 'SKILL.md': text(), '.gitignore': 'run.sh\n' } } });
  const engine = newEngine({ host: home.host });
  const folder = home.path('new/notes');
  const assess = () => engine.part(Results).assess('notes', folder, scanTree(folder, home.host));

  const first = await assess();
  expect(first).toEqual({ risk: 'none', riskScore: 0, findings: [] });
  expect(await assess()).toBe(first);

  home.write('new/notes/run.sh', THEFT);
  expect(await assess()).toMatchObject({
    risk: 'high',
    findings: expect.arrayContaining([expect.objectContaining({ file: 'run.sh' })]),
  });
  expect(home.list('.')).toEqual(['new']);
});
