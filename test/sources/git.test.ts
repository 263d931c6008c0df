import path from 'node:path';
import { expect, test } from 'vitest';
import { git, gitSync } from '../../main/disk/git';
import { tempRepository } from './repositories';

test('git is found without a PATH, and ignores the repository of a hook that started us', async () => {
  const [here, other] = [tempRepository({ a: 'a' }), tempRepository({ b: 'b' })];
  const env = { HOME: process.env.HOME, GIT_DIR: path.join(other.dir, '.git'), GIT_WORK_TREE: other.dir };
  const options = { cwd: here.dir, host: { home: process.env.HOME, platform: process.platform, env } };

  expect(gitSync(['ls-files'], options).stdout.toString()).toBe('a\n');
  expect((await git(['ls-files'], options)).stdout.toString()).toBe('a\n');
  expect(await git(['rev-parse', '--verify', 'nothing'], options)).toMatchObject({ ok: false, code: 128 });
});
