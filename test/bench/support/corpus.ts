import fs from 'node:fs';
import path from 'node:path';
import { isIgnored } from '../../../main/core/ignored';
import { sha256 } from '../../../main/core/tree';

/** A seeded generator of numbers from 0 up to 1. */
export function seeded(seed) {
  let state = Number.parseInt(sha256(String(seed)).slice(0, 8), 16);
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export const pick = (random, items) => items[Math.floor(random() * items.length)];

const WORDS = `check the report before you merge each table then list every open item with its owner and date
  review draft outline summary figure column invoice release branch schema ticket chapter budget sample`.split(/\s+/);

function prose(random, bytes, prefix = '') {
  const sentence = () => Array.from({ length: 12 }, () => pick(random, WORDS)).join(' ');
  let text = '';
  while (text.length < bytes) text += `${prefix}${sentence()}.\n`;
  return text;
}

/** Eight files of about 4 KB in three folders. No two files of any skills are alike, so none can be stored once. */
export function generatedSkill(name) {
  const random = seeded(name);
  const description = `Helps to ${prose(random, 1).trim()} Use when asked about ${name}.`;
  const files = { 'SKILL.md': `---\nname: ${name}\ndescription: ${description}\n---\n${prose(random, 3800)}` };
  for (const part of ['guide', 'terms', 'cases', 'forms']) files[`references/${part}.md`] = prose(random, 4000);
  for (const part of ['build', 'check', 'clean']) files[`scripts/${part}.py`] = prose(random, 4000, '# ');
  return files;
}

export function writeSkill(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), content);
  }
}

const entriesOf = (folder) => fs.readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !isIgnored(name));

function skillsUnder(folder) {
  const entries = entriesOf(folder);
  const below = entries
    .filter((entry) => entry.isDirectory())
    .flatMap(({ name }) => skillsUnder(path.join(folder, name)));
  // A repository may have a SKILL.md at its top, above the skills proper.
  return below.length === 0 && entries.some((entry) => entry.name === 'SKILL.md' && entry.isFile()) ? [folder] : below;
}

/** One folder for each name, shuffled so that a small sample spans the sources. */
export function realSkills(folder) {
  const byName = new Map(skillsUnder(folder).map((skill) => [path.basename(skill).toLowerCase(), skill]));
  if (byName.size === 0) throw new Error(`There is no skill under ${folder}.`);
  return [...byName].sort(([a], [b]) => (sha256(a) < sha256(b) ? -1 : 1)).map(([, skill]) => skill);
}

export function generateSkills(folder, amount, prefix = 'skill') {
  const names = Array.from({ length: amount }, (_, index) => `${prefix}-${String(index).padStart(5, '0')}`);
  for (const name of names) writeSkill(path.join(folder, name), generatedSkill(name));
  return names;
}

/** Fills a library and gives its skills' names. Real skills are never repeated, so there may be fewer than asked for. */
export function fillLibrary(folder, amount, real) {
  if (!real) return generateSkills(folder, amount);
  const filter = (source) => !isIgnored(path.basename(source)) && !fs.lstatSync(source).isSymbolicLink();
  return real.slice(0, amount).map((skill) => {
    fs.cpSync(skill, path.join(folder, path.basename(skill)), { recursive: true, filter });
    return path.basename(skill);
  });
}

/** By relative path: a hash of the bytes, and the executable bit. */
export function contentOf(folder, prefix = '', into = new Map()) {
  for (const entry of entriesOf(folder)) {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) contentOf(file, `${prefix}${entry.name}/`, into);
    else into.set(prefix + entry.name, `${sha256(fs.readFileSync(file))} ${fs.statSync(file).mode & 0o100}`);
  }
  return into;
}

export function differences(a, b) {
  return [...new Set([...a.keys(), ...b.keys()])].filter((file) => a.get(file) !== b.get(file));
}

/** Guards against timing a run that skipped its work. */
export function assertCopies(library, roots) {
  const wanted = contentOf(library);
  for (const root of roots) {
    const [first] = differences(wanted, contentOf(root));
    if (first) throw new Error(`${path.join(root, first)} differs from the library.`);
  }
}
