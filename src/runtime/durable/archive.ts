// A backup as one stream of bytes: a tar archive of the few plain files in a folder, which `tar -x` reads too.

import { createReadStream } from 'node:fs';
import { open, readdir, stat, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { OntideError } from '../../values/errors.js';

const BLOCK = 512;
/** Where the fields of a header start. */
const AT = { mode: 100, size: 124, time: 136, checksum: 148, type: 156, magic: 257 };
const MAGIC = 'ustar';
const PLAIN_NAME = /^\w[\w.-]{0,98}$/;

const octal = (value: number, digits: number): string => value.toString(8).padStart(digits, '0');
const paddingAfter = (size: number): number => (BLOCK - (size % BLOCK)) % BLOCK;

function headerOf(name: string, size: number, modified: Date): Buffer {
  const header = Buffer.alloc(BLOCK);
  header.write(name);
  header.write(['0000600', octal(0, 7), octal(0, 7)].join('\0'), AT.mode);
  if (size < 8 ** 11) {
    header.write(octal(size, 11), AT.size);
  } else {
    // From 8 GiB on, a size is written in binary.
    header[AT.size] = 0x80;
    header.writeBigUInt64BE(BigInt(size), AT.size + 4);
  }
  header.write(octal(Math.floor(modified.getTime() / 1000), 11), AT.time);
  header.write('0', AT.type);
  header.write(`${MAGIC}\x0000`, AT.magic);
  header.fill(' ', AT.checksum, AT.type);
  const sum = header.reduce((total, byte) => total + byte, 0);
  header.write(`${octal(sum, 6)}\0`, AT.checksum);
  return header;
}

function entryIn(header: Buffer, earlier: ReadonlySet<string>): { name: string; size: number } {
  const name = header.toString('latin1', 0, header.indexOf(0));
  const size =
    header[AT.size] === 0x80
      ? Number(header.readBigUInt64BE(AT.size + 4))
      : parseInt(header.toString('latin1', AT.size, AT.time), 8);
  const isTar = header.toString('latin1', AT.magic, AT.magic + MAGIC.length) === MAGIC;
  if (!isTar || !PLAIN_NAME.test(name) || earlier.has(name) || !(size >= 0))
    throw new OntideError('invalid', 'the reply is not a backup');
  return { name, size };
}

export async function* pack(folder: string): AsyncGenerator<Buffer, void> {
  for (const name of (await readdir(folder)).sort()) {
    const { size, mtime } = await stat(join(folder, name));
    yield headerOf(name, size, mtime);
    yield* createReadStream(join(folder, name), { highWaterMark: 1 << 20 });
    yield Buffer.alloc(paddingAfter(size));
  }
  yield Buffer.alloc(2 * BLOCK);
}

/** Into an empty folder. The files are on disk when it resolves, with the number of their bytes. */
export async function unpack(archive: AsyncIterable<Buffer>, folder: string): Promise<number> {
  let bytes = Buffer.alloc(0);
  const names = new Set<string>();
  let file: FileHandle | undefined;
  let [left, padding, total] = [0, 0, 0];
  try {
    for await (const piece of archive) {
      bytes = Buffer.concat([bytes, piece]);
      while (bytes.length >= (left > 0 ? 1 : padding + BLOCK)) {
        if (left > 0) {
          const part = bytes.subarray(0, left);
          await file?.appendFile(part);
          left -= part.length;
          bytes = bytes.subarray(part.length);
          continue;
        }
        await file?.sync();
        await file?.close();
        file = undefined;
        const header = bytes.subarray(padding, padding + BLOCK);
        if (header.every((byte) => byte === 0)) return total;
        bytes = bytes.subarray(padding + BLOCK);
        const { name, size } = entryIn(header, names);
        names.add(name);
        file = await open(join(folder, name), 'ax');
        [left, padding, total] = [size, paddingAfter(size), total + size];
      }
    }
  } finally {
    await file?.close();
  }
  throw new OntideError('io', 'the backup broke off before its end');
}
