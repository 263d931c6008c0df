// Writes archives entry by entry, so that a test can state what no packing tool would.
import zlib from 'node:zlib';
import { Header } from 'tar/header';

/** An entry is its content, or `{ content, mode, link }` with any of the fields below. A list may repeat a name. */
const entriesOf = (files) =>
  (Array.isArray(files) ? files : Object.entries(files)).map(([name, given]) => {
    const entry = typeof given === 'string' || Buffer.isBuffer(given) ? { content: given } : given;
    return { name, ...entry, content: Buffer.from(entry.content ?? '') };
  });

function fields(...pairs) {
  return Buffer.concat(
    pairs.map(([width, value]) => {
      const bytes = Buffer.alloc(width);
      bytes.writeUIntLE(value, 0, width);
      return bytes;
    }),
  );
}

/** `size`, `crc`, `flags` and `method` replace the true ones. */
export function zip(files) {
  const [bodies, directory] = [[], []];
  let offset = 0;
  for (const { name, link, mode = link ? 0o120777 : 0o100644, flags = 0, method = 8, ...entry } of entriesOf(files)) {
    const content = link ? Buffer.from(link) : entry.content;
    const { size = content.length, crc = zlib.crc32(content) } = entry;
    const [path, packed] = [Buffer.from(name), method ? zlib.deflateRawSync(content) : content];
    const sizes = fields([4, crc], [4, packed.length], [4, size], [2, path.length], [2, 0]);
    const common = [fields([2, 20], [2, flags], [2, method], [4, 0]), sizes];
    const body = Buffer.concat([fields([4, 0x04034b50]), ...common, path, packed]);
    directory.push(
      fields([4, 0x02014b50], [2, 0x0314]),
      ...common,
      fields([6, 0], [2, 0], [2, mode], [4, offset]),
      path,
    );
    bodies.push(body);
    offset += body.length;
  }
  const listed = Buffer.concat(directory);
  const end = fields(
    [4, 0x06054b50],
    [4, 0],
    [2, bodies.length],
    [2, bodies.length],
    [4, listed.length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...bodies, listed, end]);
}

/** `hardLink` is a target, and `size` and `type` replace the true ones. */
export function tar(files) {
  const blocks = entriesOf(files).flatMap(
    ({ name, content, link, hardLink, mode = 0o644, size = content.length, type }) => {
      const block = Buffer.alloc(512);
      type ??= link ? 'SymbolicLink' : hardLink ? 'Link' : name.endsWith('/') ? 'Directory' : 'File';
      new Header({ path: name, mode: mode & 0o777, size, type, linkpath: link ?? hardLink }).encode(block);
      return [block, content, Buffer.alloc(-content.length & 511)];
    },
  );
  return Buffer.concat([...blocks, Buffer.alloc(1024)]);
}

export const tarGz = (files) => zlib.gzipSync(tar(files));
