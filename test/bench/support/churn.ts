// Random edits to a library and its roots, with a record of what must come of them.
import fs from 'node:fs';
import path from 'node:path';
import { sha256 } from '../../../main/core/tree';
import { contentOf, differences, pick, writeSkill } from './corpus';

const holds = ({ file, token }) => fs.existsSync(file) && fs.readFileSync(file, 'utf8').includes(token);

export class Churn {
  edits = 0;
  /** Harness-side edits that nobody has settled: by slot, the file and the text that it must still hold. */
  readonly waiting = new Map();
  /** What this class wrote to the library, by skill and file. Nothing else may write there. */
  private readonly model = new Map();
  private readonly size;
  /** A slot is deleted only once, since the daemon stops repairing one that keeps going. */
  private readonly deleted = new Set();
  /** By a skill's former name, the one that it was given next. */
  private readonly renamed = new Map();

  constructor(
    private readonly library,
    private readonly roots,
    private readonly random,
  ) {
    for (const name of library.names) this.model.set(name, contentOf(path.join(library.folder, name)));
    this.size = library.names.length;
  }

  /** One edit in the library. Skills and folders come and go at the same rate, so its size stays level. */
  editLibrary() {
    const name = pick(this.random, [...this.model.keys()]);
    const files = this.model.get(name);
    const file = pick(this.random, [...files.keys()]);
    const at = path.join(this.library.folder, name, file);
    const extra = [...files.keys()].find((other) => other.startsWith('extra-'));
    const line = `Edit ${++this.edits}.\n`;
    const chance = this.random();
    if (chance < 0.45) this.write(name, file, Buffer.concat([fs.readFileSync(at), Buffer.from(line)]));
    else if (chance < 0.65)
      this.write(name, file, Buffer.concat([fs.readFileSync(at), Buffer.from(line)]), 'by rename');
    else if (chance < 0.72) {
      fs.chmodSync(at, fs.statSync(at).mode ^ 0o111);
      files.set(
        file,
        files.get(file).replace(/\d+$/, (bit) => String(bit ^ 0o100)),
      );
    } else if (chance < 0.9 && extra) {
      fs.rmSync(path.join(this.library.folder, name, extra.split('/')[0]), { recursive: true });
      for (const other of files.keys()) if (other.startsWith(`${extra.split('/')[0]}/`)) files.delete(other);
    } else if (chance < 0.9) this.write(name, `extra-${this.edits}/deep/note.md`, line);
    else this.addOrRemove(name, chance < 0.95);
  }

  /** One edit on the harness side: a mirror is edited, or deleted whole. */
  editRoot() {
    const slot = path.join(pick(this.random, this.roots), pick(this.random, [...this.model.keys()]));
    const file = path.join(slot, 'SKILL.md');
    if (this.waiting.has(slot) || !fs.existsSync(file)) return;
    const token = `Harness edit ${++this.edits}.\n`;
    if (this.random() < 0.5 && !this.deleted.has(slot)) {
      this.deleted.add(slot);
      return fs.renameSync(slot, path.join(this.library.folder, '..', `removed-${this.edits}`));
    }
    fs.appendFileSync(file, token);
    this.waiting.set(slot, { file, token });
  }

  /** Makes a new folder, and gives a function that edits the file in it. */
  addFolder() {
    const [name, file] = [pick(this.random, [...this.model.keys()]), `extra-${++this.edits}/note.md`];
    this.write(name, file, 'In a new folder.\n');
    return () => this.write(name, file, 'Edited in the new folder.\n');
  }

  /** Harness-side edits that are gone, and library files that are not as they were written. */
  lost() {
    this.followRenames();
    const edits = [...this.waiting.values()].filter((edit) => !holds(edit)).map(({ file }) => file);
    return [...edits, ...this.unlike(this.library.folder)];
  }

  /** Paths in the roots that do not match the library, apart from slots that wait for a choice. */
  behind() {
    this.followRenames();
    return this.roots.flatMap((root) => this.unlike(root));
  }

  /** An edit that waits in a mirror goes along when its skill is renamed. */
  private followRenames() {
    for (const [slot, edit] of this.waiting) {
      for (let name = path.basename(slot); !holds(edit) && (name = this.renamed.get(name));) {
        const moved = { ...edit, file: path.join(slot, '..', name, 'SKILL.md') };
        if (!holds(moved)) continue;
        this.waiting.delete(slot);
        this.waiting.set(path.dirname(moved.file), moved);
        break;
      }
    }
  }

  private unlike(folder) {
    const names = new Set([...this.model.keys(), ...fs.readdirSync(folder)]);
    return [...names].flatMap((name) => {
      const at = path.join(folder, name);
      if (this.waiting.has(at)) return [];
      if (!this.model.has(name)) return [at];
      try {
        return differences(this.model.get(name), contentOf(at)).map((file) => path.join(at, file));
      } catch (error) {
        if (error.code !== 'ENOENT') throw error;
        return [at];
      }
    });
  }

  private write(name, file, content, byRename) {
    const at = path.join(this.library.folder, name, file);
    const files = this.model.get(name);
    const bit = Number(files.get(file)?.split(' ')[1] ?? 0);
    if (byRename) {
      fs.writeFileSync(`${at}.saving`, content, { mode: bit ? 0o755 : 0o644 });
      fs.renameSync(`${at}.saving`, at);
    } else writeSkill(path.join(this.library.folder, name), { [file]: content });
    files.set(file, `${sha256(content)} ${bit}`);
  }

  private addOrRemove(name, renames) {
    const [from, fresh] = [path.join(this.library.folder, name), `soak-${this.edits}`];
    const to = path.join(this.library.folder, fresh);
    const files = this.model.get(name);
    const adds = !renames && this.model.size <= this.size;
    if (renames) fs.renameSync(from, to);
    else if (adds) fs.cpSync(from, to, { recursive: true });
    else fs.rmSync(from, { recursive: true });
    if (renames) this.renamed.set(name, fresh);
    if (!adds) this.model.delete(name);
    if (!adds && !renames) return;
    this.model.set(fresh, new Map(files));
    this.write(
      fresh,
      'SKILL.md',
      fs.readFileSync(path.join(to, 'SKILL.md'), 'utf8').replace(/^name:.*$/m, `name: ${fresh}`),
    );
  }
}
