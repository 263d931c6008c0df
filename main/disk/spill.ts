// Holds the bytes of trees in a nameless file, so that a plan over a whole library keeps only their names and digests.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Tree, TreeFile } from '../core/tree';

/** `bytes` is its own and enumerable, so a copy made by spreading it is an ordinary file. */
class SpilledFile implements TreeFile {
  /** One getter for all, since V8 would otherwise give each file a table of its own. */
  private static readonly reading: PropertyDescriptor = {
    enumerable: true,
    get(this: SpilledFile): Buffer {
      return this.#spill.read(this.#offset, this.size);
    },
  };

  readonly digest: string;
  readonly textDigest: string;
  readonly executable: boolean;
  readonly secret?: boolean;
  readonly size: number;
  declare readonly bytes: Buffer;
  readonly #spill: Spill;
  readonly #offset: number;

  constructor(file: TreeFile, spill: Spill, offset: number) {
    this.digest = file.digest;
    this.textDigest = file.textDigest;
    this.executable = file.executable;
    this.secret = file.secret;
    this.size = file.size;
    this.#spill = spill;
    this.#offset = offset;
    Object.defineProperty(this, 'bytes', SpilledFile.reading);
  }
}

/** Nothing else can open its file, so what is read back is what was checked, and a killed process leaves nothing. */
export class Spill {
  private descriptor?: number;
  private isClosed = false;
  private size = 0;
  /** By digest, so that what both sides have is written once. */
  private readonly offsets = new Map<string, number>();
  private last?: { offset: number; bytes: Buffer };

  /** The file is made in `folder` when it is first needed. */
  constructor(private readonly folder: string) {}

  /** The same tree, whose bytes are read each time that they are asked for, until `close`. */
  hold(tree: Tree): Tree {
    if ([...tree.values()].every((file) => file instanceof SpilledFile)) return tree;
    const held = new Map<string, TreeFile>();
    for (const [name, file] of tree)
      held.set(name, file instanceof SpilledFile ? file : new SpilledFile(file, this, this.write(file)));
    return held;
  }

  read(offset: number, size: number): Buffer {
    // A check asks for one file many times.
    if (this.last?.offset === offset && this.last.bytes.length === size) return this.last.bytes;
    const bytes = Buffer.allocUnsafe(size);
    if (fs.readSync(this.open(), bytes, 0, size, offset) < size) throw new Error('A spilled file was cut short.');
    this.last = { offset, bytes };
    return bytes;
  }

  close(): void {
    if (this.descriptor !== undefined) fs.closeSync(this.descriptor);
    [this.isClosed, this.descriptor, this.last] = [true, undefined, undefined];
  }

  private write({ digest, bytes }: TreeFile): number {
    const known = this.offsets.get(digest);
    if (known !== undefined) return known;
    const offset = this.size;
    for (let done = 0; done < bytes.length;)
      done += fs.writeSync(this.open(), bytes, done, bytes.length - done, offset + done);
    this.offsets.set(digest, offset);
    this.size += bytes.length;
    return offset;
  }

  private open(): number {
    if (this.isClosed) throw new Error('A spilled file was used after its work had ended.');
    if (this.descriptor === undefined) {
      const file = path.join(this.folder, `spill-${randomUUID()}`);
      this.descriptor = fs.openSync(file, 'wx+', 0o600);
      fs.unlinkSync(file);
    }
    return this.descriptor;
  }
}
