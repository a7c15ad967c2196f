// Pieces of bytes in a file. Ten minutes of bodies and of answers are gigabytes, and the memory is the server's.

import { closeSync, ftruncateSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';

export class Spool {
  #file;
  #end = 0;

  constructor(path) {
    this.path = path;
    this.#file = openSync(path, 'w+');
  }

  /** Gives what `read` takes. */
  write(bytes) {
    writeFileSync(this.#file, bytes);
    this.#end += bytes.length;
    return { position: this.#end - bytes.length, length: bytes.length };
  }

  read({ position, length }) {
    const bytes = Buffer.allocUnsafe(length);
    if (readSync(this.#file, bytes, 0, length, position) < length) throw new Error(`${this.path} is cut short.`);
    return bytes;
  }

  /** Ends the file before a piece. */
  dropFrom({ position }) {
    ftruncateSync(this.#file, position);
  }

  remove() {
    closeSync(this.#file);
    rmSync(this.path);
  }
}
