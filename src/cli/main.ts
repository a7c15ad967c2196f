#!/usr/bin/env node
// The `ontide` command. Each subcommand is imported when it is asked for, so that none pays for another's start.

import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { tileOrigin } from '../server/tiles.js';
import { FORMATS } from '../sources/definition.js';
import { OntideError } from '../values/errors.js';
import type { DeployFlags } from './deploy.js';
import type { InitFlags } from './init.js';
import type { MonitorFlags } from './monitor.js';
import type { PreviewFlags } from './preview.js';
import type { PushFlags } from './push/push.js';
import type { QueryFlags } from './query.js';
import type { RejectedFlags } from './rejected.js';
import type { RemoteOptions } from './remote.js';
import { EXIT, reportFault, UsageError } from './report.js';
import type { RunOptions } from './run.js';
import type { ServeOptions } from './serve.js';
import { interruption } from './signals.js';
import type { SubscribeFlags } from './subscribe.js';
import type { WhyOptions } from './why.js';

// Rows outlive the young generation and then die with their window. By default V8 would let that garbage grow to
// four times the live heap.
setFlagsFromString('--heap-growing-percent=150');

const PROJECT = ['[project]', 'a folder with an ontide.yaml, or a project file', '.'] as const;
const ANSWER_FORMATS = ['table', 'csv', 'spreadsheet', 'ndjson'];
const SUBMITTING = ['parallelism', 'until', 'dryRun'];

function version(): string {
  const manifest = readFileSync(new URL('../../package.json', import.meta.url), 'utf8');
  return (JSON.parse(manifest) as { version: string }).version;
}

function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

function collectSource(value: string, earlier: ReadonlyMap<string, string> = new Map()): Map<string, string> {
  const [, name, path] = /^([^=]+)=(.+)$/s.exec(value) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as NAME=PATH.');
  if (earlier.has(name)) throw new InvalidArgumentError(`${name} has been given a source already.`);
  return new Map([...earlier, [name, path]]);
}

function parsePort(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535) throw new InvalidArgumentError('A port is from 0 to 65535.');
  return Number(value);
}

function parseRows(value: string): number {
  if (!/^[1-9]\d{0,2}$/.test(value)) throw new InvalidArgumentError('It is a number from 1 to 999.');
  return Number(value);
}

function parseParallelism(value: string): number {
  if (/^[1-9]\d*$/.test(value) && Number(value) <= 32_768) return Number(value);
  throw new InvalidArgumentError('It is a number from 1 to 32768.');
}

function parseSpeed(value: string): number {
  const speed = Number(value.replace(/x$/, ''));
  if (!(speed > 0 && speed < Infinity)) throw new InvalidArgumentError('A speed is a number above 0, such as 60.');
  return speed;
}

function parseTiles(template: string): string {
  if (tileOrigin(template)) return template;
  throw new InvalidArgumentError('Write it as in https://tiles.example.org/{z}/{x}/{y}.png.');
}

const TILES = ['--tiles <url>', "tiles for the console's maps, as a URL with {z}, {x} and {y}", parseTiles] as const;

function example(...lines: string[]): string {
  return `\nExample:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

const program = new Command('ontide')
  .description('Continuous SPARQL over mapped streams, under an ontology.')
  .version(version())
  .showHelpAfterError('Add --help to see the usage.')
  .addHelpText('after', example('ontide check plant', 'ontide serve plant'))
  .exitOverride();

/** One that talks to a running server. */
function remoteCommand(name: string): Command {
  return program
    .command(name)
    .option('--url <url>', "the server's address", 'http://127.0.0.1:7878')
    .addOption(new Option('--token <token>', 'for a server that has tokens').env('ONTIDE_TOKEN'));
}

program
  .command('demo')
  .description('serve a bundled example, with live simulated rows')
  .argument('[name]', 'the example; without one, the plant, and the others are listed')
  .option('--port <port>', 'the port to listen on; if the default is taken, a free one', parsePort, 7878)
  .option(...TILES)
  .addHelpText('after', example('ontide demo', 'ontide demo storms --port 8080'))
  .action(async (name: string | undefined, options: { port: number }, command: Command) =>
    (await import('./demo.js')).demo(name, {
      ...options,
      isDefaultPort: command.getOptionValueSource('port') === 'default',
    }),
  );

program
  .command('init')
  .description('write a project for a file, a topic or a table into this folder')
  .argument('<source>', 'a file of rows, or a URL with mqtt://, nats://, kafka:// or postgres://')
  .option('--time <column>', 'the column with the event time, in place of a guess')
  .option('--sensor <column>', 'the column that names the sensor, in place of a guess')
  .option('--wait <length>', 'how long to listen to a broker, at most', '10s')
  .addHelpText(
    'after',
    example(
      'ontide init readings.csv',
      "ontide init 'mqtt://localhost/plant/+/temperature' --wait 1min",
      "ontide init 'postgres://ada@localhost/plant?table=readings'",
    ),
  )
  .action(async (source: string, flags: InitFlags) => (await import('./init.js')).init(source, flags));

program
  .command('preview')
  .description('show a few rows of each stream and table beside their triples')
  .argument(...PROJECT)
  .option('--rows <count>', 'how many rows to show of each', parseRows, 3)
  .option('--wait <length>', 'how long to wait for the rows of a broker or a pipe, at most', '10s')
  .option('--source <name=path>', 'read a stream or table from this file; may be repeated', collectSource)
  .addHelpText('after', example('ontide preview plant --rows 1'))
  .action(async (project: string, flags: PreviewFlags) => (await import('./preview.js')).preview(project, flags));

program
  .command('run')
  .description("replay the project's files and print the answers")
  .argument(...PROJECT)
  .option('--query <name>', 'run only this query; may be repeated', collect)
  .addOption(new Option('--format <format>', 'table on a terminal, otherwise ndjson').choices(ANSWER_FORMATS))
  .option('--until <time>', 'stop at this time, inclusive')
  .option('--speed <factor>', 'pace the answers by event time; 60 is a minute a second', parseSpeed)
  .option(
    '--source <name=path>',
    'read a stream or table from this file, or - for stdin; may be repeated',
    collectSource,
  )
  .addHelpText(
    'after',
    example(
      'ontide run plant --query hotRooms --format csv --source readings=monday.csv',
      'ontide run plant --speed 60',
    ),
  )
  .action(async (project: string, options: RunOptions) => (await import('./run.js')).run(project, options));

program
  .command('serve')
  .description('run the project as a service, over HTTP and WebSocket')
  .argument(...PROJECT)
  .option('--port <port>', 'the port to listen on; 0 takes a free one', parsePort, 7878)
  .option('--host <host>', 'the address to listen on; any but loopback needs tokens or --no-auth', '127.0.0.1')
  .option('--no-auth', 'start without tokens even where others can reach the server')
  .option('--tls-cert <file>', 'serve https and wss with this certificate and its chain, in PEM')
  .option('--tls-key <file>', "the certificate's private key, in PEM")
  .option('--data-dir <dir>', 'store rows, answers, queries and documents in this folder, and go on from it')
  .option('--watch', 'apply edits to queries, ontologies, mappings and static data as they are saved')
  .addOption(new Option('--log-format <format>', 'text on a terminal, otherwise json').choices(['text', 'json']))
  .option(...TILES)
  .addHelpText('after', example('ontide serve plant --watch', 'ontide serve plant --port 8080 --data-dir data'))
  .action(async (project: string, options: ServeOptions) => {
    // Before the import, which takes a while.
    const stop = interruption();
    await (await import('./serve.js')).serve(project, options, stop);
  });

remoteCommand('subscribe')
  .description("print a query's answers from a running server, as they come")
  .argument('<query>', "a registered query's name, a file, a text in quotes, or - for stdin")
  .option('--after <time>', 'give every instant after this time first, or with start, all that the server can')
  .option('--changes', 'print a snapshot, and then the rows that are added and removed')
  .addOption(new Option('--format <format>', 'table on a terminal, otherwise ndjson').choices(ANSWER_FORMATS))
  .option('--on <stream>', 'for a monitor: the stream that it reads')
  .option('--origin <time>', 'for a monitor: its time 0')
  .addHelpText('after', example('ontide subscribe hotRooms --after start', 'ontide subscribe draft.rq --format csv'))
  .action(async (query: string, flags: SubscribeFlags) => (await import('./subscribe.js')).subscribe(query, flags));

remoteCommand('push')
  .description('send rows to a stream of a running server')
  .argument('<stream>', "the stream's name")
  .argument('[file]', 'a file of any size, or by default stdin')
  .addOption(
    new Option('--format <format>', "by default told from the file's name, or else from its start").choices(
      FORMATS.filter((format) => format !== 'parquet'),
    ),
  )
  .option('--watermark <time>', 'then close the windows up to this time, or with +10s, that much further than they are')
  .addHelpText(
    'after',
    example('ontide push readings monday.csv --watermark +1m', 'tail -f -n +1 today.csv | ontide push readings'),
  )
  .action(async (stream: string, file: string | undefined, flags: PushFlags) =>
    (await import('./push/push.js')).push(stream, file, flags),
  );

remoteCommand('rejected')
  .description('list the rows that a stream of a running server has rejected, send them again or dismiss them')
  .argument('<stream>', "the stream's name")
  .argument('[ids...]', 'only these rows')
  .addOption(new Option('--format <format>', 'text on a terminal, otherwise ndjson').choices(['text', 'ndjson']))
  .addOption(new Option('--resend', 'send them again').conflicts('format'))
  .addOption(new Option('--text <text>', 'send one row again, with this text').implies({ resend: true }))
  .addOption(
    new Option('--from <file>', 'send the rows of a listing as ndjson again, with its texts; - is stdin')
      .implies({ resend: true })
      .conflicts('text'),
  )
  .addOption(new Option('--dismiss', 'take them off the list').conflicts(['format', 'resend', 'text', 'from']))
  .addHelpText(
    'after',
    example(
      'ontide rejected readings',
      'ontide rejected readings 7 --text 2026-03-01T10:00:00Z,t1,21.5',
      'ontide rejected readings > bad.ndjson',
      'ontide rejected readings --from bad.ndjson',
    ),
  )
  .action(async (stream: string, ids: string[], flags: RejectedFlags) =>
    (await import('./rejected.js')).rejected(stream, ids, flags),
  );

remoteCommand('query')
  .description('have a running server answer a query once, over static data and history')
  .argument('<query>', 'a file, a text in quotes, or - for stdin')
  .addOption(
    new Option('--format <format>', 'table on a terminal, otherwise json, or turtle for a graph').choices(
      'table json xml csv tsv spreadsheet turtle ntriples'.split(' '),
    ),
  )
  .addHelpText('after', example("ontide query 'SELECT * { GRAPH <readings> { ?s ?p ?o } } LIMIT 10' --format csv"))
  .action(async (query: string, flags: QueryFlags) => (await import('./query.js')).query(query, flags));

remoteCommand('backup')
  .description("copy a running server's store to a new folder")
  .argument('<dir>', 'a new or empty folder, which serve then takes as --data-dir')
  .addHelpText('after', example('ontide backup backups/monday --url http://127.0.0.1:8080'))
  .action(async (dir: string, options: RemoteOptions) => (await import('./backup.js')).backup(dir, options));

program
  .command('deploy')
  .description('run a query as a job on an Apache Flink cluster, or list or stop such jobs')
  .argument(...PROJECT)
  .option('--query <name>', 'the query; not needed if there is just one')
  .option('--flink <url>', "the address of the JobManager's web page")
  .option('--parallelism <count>', "how many slots the job takes; by default the cluster's setting", parseParallelism)
  .option('--until <time>', 'stop at this time, inclusive')
  .option('--dry-run', 'print the job as a Flink SQL script, and submit nothing')
  .addOption(
    new Option('--list', "list the project's jobs, and with --flink that cluster's others").conflicts([
      ...SUBMITTING,
      'stop',
      'job',
    ]),
  )
  .addOption(new Option('--stop', 'stop the job that --query or --job names').conflicts(SUBMITTING))
  .option('--job <id>', 'with --stop: a job as --list shows it')
  .addHelpText(
    'after',
    example(
      'ontide deploy plant --query hotRooms --flink http://localhost:8081 --parallelism 4',
      'ontide deploy plant --query hotRooms --dry-run > hotRooms.sql',
      'ontide deploy plant --query hotRooms --stop',
    ),
  )
  .action(async (project: string, flags: DeployFlags) => (await import('./deploy.js')).deploy(project, flags));

program
  .command('check')
  .description("report the faults and warnings in the project's files")
  .argument(...PROJECT)
  .option('--all', 'list every axiom that is not used in full')
  .addHelpText('after', example('ontide check plant'))
  .action(async (project: string, { all }: { all?: boolean }) => (await import('./check.js')).check(project, all));

program
  .command('explain')
  .description('print queries after each stage of their compilation')
  .argument(...PROJECT)
  .option('--query <name>', 'explain only this query; may be repeated', collect)
  .addHelpText('after', example('ontide explain plant --query hotRooms'))
  .action(async (project: string, { query }: { query?: string[] }) =>
    (await import('./explain.js')).explainQueries(project, query),
  );

program
  .command('why')
  .description("explain a query's answer, or why it is missing")
  .usage('[project] [options] [var=term]...')
  .argument('[arguments...]', `${PROJECT[1]}, then the answer as VAR=TERM`)
  .option('--query <name>', 'the query; not needed if there is just one')
  .option('--at <time>', 'the instant; by default the last one with such an answer')
  .addOption(new Option('--time <time>').hideHelp())
  .addOption(new Option('--instant <time>').hideHelp())
  .option('--answer <var=term>', 'a value of the answer, or a binding in JSON; may be repeated', collect)
  .addOption(new Option('--format <format>', 'text by default').choices(['text', 'json', 'ndjson']))
  .option('--source <name=path>', 'read a stream or table from this file; may be repeated', collectSource)
  .addHelpText('after', example('ontide why plant --query hotRooms --at 2026-03-01T10:00:10Z room=:hall'))
  .action(async (args: string[], options: WhyOptions) => (await import('./why.js')).why(args, options));

program
  .command('monitor')
  .description('run a TeSSLa or RTLola specification over a trace, with no project')
  .argument('<spec>', 'a .tessla or .lola file')
  .argument('[trace]', 'lines of TIME: NAME = VALUE for TeSSLa, CSV for RTLola; - is stdin', '-')
  .option('--until <time>', 'stop at this time, inclusive, or run on to it')
  .option('--base-time <length>', "TeSSLa: how long a unit of the trace's time is, such as 1ms")
  .option('--reject-undeclared-inputs', 'TeSSLa: fail on an event that is no input')
  .addOption(
    new Option('--verbosity <level>', 'RTLola: what to print; outputs by default').choices(['outputs', 'triggers']),
  )
  .addHelpText(
    'after',
    example(
      'ontide monitor burst.tessla calls.trace --base-time 1ms',
      'tail -f -n +1 drive.csv | ontide monitor drift.lola',
    ),
  )
  .action(async (spec: string, trace: string, flags: MonitorFlags) =>
    (await import('./monitor.js')).monitor(spec, trace, flags),
  );

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // Whoever read the output has all that they want, as `head` does.
  if (error.code === 'EPIPE') process.exit(EXIT.done);
  reportFault(new OntideError('io', `cannot write the output: ${error.message}`));
  process.exit(EXIT.fault);
});
// With nowhere left to say so, a failure to report must not stop the answers.
process.stderr.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
  } else {
    reportFault(error);
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.fault;
  }
}
