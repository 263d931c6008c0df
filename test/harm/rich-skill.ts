import { skillText } from '../support/files';

/** A skill with a little of everything that is not plain text. */
export function writeRich(home, folder, name = 'notes') {
  home.write(folder, {
    'SKILL.md': skillText(name),
    '.gitignore': 'data/\n',
    'run.sh': '',
    'fixed.txt': '',
    '.env': 'mine',
    'data/a.db': 'db',
    output: {},
  });
  for (const [file, mode] of Object.entries({ 'run.sh': 0o750, 'fixed.txt': 0o444, '.env': 0o640, output: 0o700 })) {
    home.chmod(`${folder}/${file}`, mode);
  }
  return home.contents(folder);
}
