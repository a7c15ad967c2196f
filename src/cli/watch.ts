// `ontide serve --watch`: says what comes of each edit to the project's files.

import { Watcher, type WatchListeners } from '../runtime/live/changes/watcher.js';
import type { Service } from '../runtime/live/service.js';
import { listSome } from '../values/phrases.js';
import { badRowReporter, reportFault, reportWarning, say } from './report.js';

const onEdit: WatchListeners['onEdit'] = (edit) => {
  const { files, version, isChange, isMended, registered, replanned, removed, warnings, jobs = [] } = edit;
  const lists = Object.entries({ registered, replanned, removed }).filter(([, names]) => names.length > 0);
  const effects = [`version ${version}`, ...lists.map(([what, names]) => `${what} ${listSome(names)}`)].join('; ');
  const applied = isChange ? `Applied ${listSome(files) || 'the files'}: ${effects}.` : 'The files are as they run.';
  if (isChange || isMended) say(isMended ? `The fault is mended. ${applied}` : applied);
  for (const { query, id, from } of jobs) say(`Job ${id} answers query ${query}${from ? ` from ${from}` : ''}.`);
  warnings.forEach(reportWarning);
};

const onTables: WatchListeners['onTables'] = (reports) => badRowReporter('table').tables(reports);

function onFault(error: unknown): void {
  reportFault(error);
  say('No edit is applied while this fault stands. The last good version goes on.');
}

export function watch(service: Service, signal: AbortSignal): Promise<void> {
  say(`Watching the files of ${service.project.file}.`);
  return new Watcher(service, { onEdit, onTables, onFault }).run(signal);
}
