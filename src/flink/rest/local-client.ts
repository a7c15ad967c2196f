// Submits a script with Flink's own client on this machine, for a JobManager that cannot run a jar itself.

import { execFile } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import { OntideError } from '../../values/errors.js';
import { submittedSql, type Script } from '../script.js';
import { innermostCause } from './java-fault.js';
import { LAUNCHER_CLASS, launcherJar } from './launcher.js';

/** Flink's start scripts give it. Without it, Java 17 does not let Flink run a program. */
export const NEEDED_OPTION = '--add-opens=java.base/java.util=ALL-UNNAMED';

const CLIENT = 'org.apache.flink.client.cli.CliFrontend';
const MAIN_JAR = /^flink-dist.*\.jar$/;
const WRITABLE_BY_ALL = 0o002;

function isTrusted(path: string): boolean {
  const found = statSync(path, { throwIfNoEntry: false });
  return found !== undefined && [0, process.getuid?.()].includes(found.uid) && !(found.mode & WRITABLE_BY_ALL);
}

/** The folder with the jars of a JobManager on this machine, if they are this user's or root's. */
export function homeOnClassPath(classPath: readonly string[]): string | undefined {
  const jar = classPath.find((path) => isAbsolute(path) && MAIN_JAR.test(basename(path)));
  return jar && isTrusted(jar) && isTrusted(dirname(jar)) ? dirname(jar) : undefined;
}

/** The folder with the jars: the given one, or that of a Flink distribution or a conda environment there. */
function jarsIn(home: string): string {
  const hasJars = (path: string): boolean => existsSync(path) && readdirSync(path).some((name) => MAIN_JAR.test(name));
  const jars = ['.', 'lib', 'pyflink/lib'].map((path) => join(home, path)).find(hasJars);
  if (!jars) throw new OntideError('invalid', `FLINK_HOME is ${home}, which has no flink-dist jar`);
  return jars;
}

/** For a file of arguments, which has no limit on its length and does not show in the list of processes. */
function quoted(argument: string): string {
  return `"${argument.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}"\n`;
}

export async function submitLocally(home: string, url: URL, script: Script, id: string): Promise<void> {
  const classPath = join(jarsIn(home), '*');
  const folder = await mkdtemp(join(tmpdir(), 'ontide-submit-'));
  const [jar, argumentFile] = ['launcher.jar', 'arguments'].map((name) => join(folder, name));
  const settings = {
    ...script.settings,
    'execution.target': 'remote',
    'rest.address': url.hostname,
    'rest.port': url.port || '80',
    '$internal.pipeline.job-id': id,
  };
  const command = [CLIENT, 'run', '-d', '-c', LAUNCHER_CLASS, jar, ...submittedSql(script)];
  try {
    await writeFile(jar, launcherJar(script.statements.length));
    await writeFile(join(folder, 'config.yaml'), JSON.stringify(settings));
    await writeFile(argumentFile, command.map(quoted).join(''));
    // The locale decides how Java reads its arguments.
    const env = { ...process.env, FLINK_CONF_DIR: folder, LC_ALL: 'C.UTF-8' };
    const options = [NEEDED_OPTION, '-XX:TieredStopAtLevel=1', '-cp', classPath, `@${argumentFile}`];
    await promisify(execFile)('java', options, { env, maxBuffer: Infinity });
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    const reason = stderr ? innermostCause(stderr) : message;
    throw new OntideError('io', `Flink's client in ${home} could not submit the job: ${reason}`);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
