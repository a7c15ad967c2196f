// A JobManager takes jars, not SQL. This writes the jar that hands it SQL, so that users need no Java of their own.
//
// Its one class is, for three statements:
//
//   public static void main(String[] sql) {
//     TableEnvironment tables = TableEnvironment.create(EnvironmentSettings.inStreamingMode());
//     tables.executeSql(sql[0]); tables.executeSql(sql[1]); tables.executeSql(sql[2]);
//   }
//
// The layout is that of chapter 4 of the Java Virtual Machine Specification. Code with no loop needs no stack map.

import { crc32 } from 'node:zlib';

export const LAUNCHER_CLASS = 'OntideLauncher';
/** A method has less than 64 KiB of code. */
export const MOST_STATEMENTS = 5000;

const TABLES = 'org/apache/flink/table/api/TableEnvironment';
const SETTINGS = 'org/apache/flink/table/api/EnvironmentSettings';
const RESULT = 'org/apache/flink/table/api/TableResult';

const JAVA_8 = 52;
const TAG = { text: 1, class: 7, method: 10, interfaceMethod: 11, nameAndType: 12 };
const ACCESS = { publicClass: 0x21, publicStatic: 0x09 };
const OP = { sipush: 17, aload0: 42, aaload: 50, pop: 87, dup: 89, return: 177, static: 184, interface: 185 };

function u2(number: number): number[] {
  return [(number >>> 8) & 255, number & 255];
}

function u4(number: number): number[] {
  return [...u2(number >>> 16), ...u2(number)];
}

/** Each method adds an entry, and gives the bytes that refer to it. */
class ConstantPool {
  readonly #entries: number[][] = [];

  text(text: string): number[] {
    return this.#add(TAG.text, u2(text.length), [...Buffer.from(text)]);
  }

  class(name: string): number[] {
    return this.#add(TAG.class, this.text(name));
  }

  method(tag: number, owner: string, name: string, type: string): number[] {
    return this.#add(tag, this.class(owner), this.#add(TAG.nameAndType, this.text(name), this.text(type)));
  }

  get bytes(): number[] {
    return [...u2(this.#entries.length + 1), ...this.#entries.flat()];
  }

  #add(tag: number, ...parts: readonly number[][]): number[] {
    return u2(this.#entries.push([tag, ...parts.flat()]));
  }
}

function mainCode(pool: ConstantPool, statements: number): number[] {
  const execute = pool.method(TAG.interfaceMethod, TABLES, 'executeSql', `(Ljava/lang/String;)L${RESULT};`);
  const executeEach = Array.from({ length: statements }, (_, i) => [
    [OP.dup, OP.aload0, OP.sipush, u2(i), OP.aaload],
    [OP.interface, execute, 2, 0, OP.pop],
  ]);
  return [
    [OP.static, pool.method(TAG.method, SETTINGS, 'inStreamingMode', `()L${SETTINGS};`)],
    [OP.static, pool.method(TAG.interfaceMethod, TABLES, 'create', `(L${SETTINGS};)L${TABLES};`)],
    executeEach,
    OP.return,
  ].flat(4);
}

function classFile(statements: number): Buffer {
  const pool = new ConstantPool();
  const [none, one, stack, locals] = [u2(0), u2(1), u2(4), u2(1)];
  const code = mainCode(pool, statements);
  const body = [stack, locals, u4(code.length), code, none, none].flat();
  const main = [u2(ACCESS.publicStatic), pool.text('main'), pool.text('([Ljava/lang/String;)V')];
  const methods = [one, ...main, one, pool.text('Code'), u4(body.length), body];
  const head = [u2(ACCESS.publicClass), pool.class(LAUNCHER_CLASS), pool.class('java/lang/Object'), none, none];
  return Buffer.from([u4(0xcafebabe), none, u2(JAVA_8), pool.bytes, ...head, ...methods, none].flat());
}

/** A ZIP file with one entry, which is not compressed. Its numbers have their least byte first. */
function zipOf(name: string, content: Buffer): Buffer {
  const short = (number: number): number[] => u2(number).reverse();
  const long = (number: number): number[] => u4(number).reverse();
  const zeros = (count: number): number[] => new Array<number>(count).fill(0);
  const [version, firstDay, size] = [short(10), short(0x21), long(content.length)];
  const entry = [version, zeros(6), firstDay, long(crc32(content)), size, size, short(name.length), zeros(2)].flat();
  const local = [...long(0x04034b50), ...entry, ...Buffer.from(name), ...content];
  const directory = [...long(0x02014b50), ...version, ...entry, ...zeros(14), ...Buffer.from(name)];
  const end = [long(0x06054b50), zeros(4), short(1), short(1), long(directory.length), long(local.length), zeros(2)];
  return Buffer.from([...local, ...directory, ...end.flat()]);
}

export function launcherJar(statements: number): Buffer {
  return zipOf(`${LAUNCHER_CLASS}.class`, classFile(statements));
}
