// `ontide check`: loads a project and compiles every query, without reading the streams' rows.

import { isPart } from '../compiler/languages.js';
import { reportOn } from '../ontology/report.js';
import { cascadeFaults } from '../runtime/cascade.js';
import { compileEach, compilerFor, projectWarnings } from '../runtime/compilation.js';
import { loadProject } from '../runtime/project/project.js';
import { counted } from '../values/phrases.js';
import { formatReport } from './ontology-report.js';
import { badRowReporter, EXIT, reportFault, reportWarning } from './report.js';

export async function check(path: string, listsAll = false): Promise<void> {
  const project = await loadProject(path, { following: 'checked' });
  const compiler = compilerFor(project);
  const { queries, faults } = compileEach(project, compiler);
  faults.push(...cascadeFaults(queries));
  const warnings = projectWarnings(project, compiler, queries);
  faults.forEach(reportFault);
  warnings.forEach(reportWarning);
  const badRows = badRowReporter();
  badRows.tables(project.tableReports);

  const files = project.ontology.documents.map(({ name }) => name);
  process.stdout.write(formatReport(reportOn(compiler.usages, queries), files, listsAll));

  const contents = [
    counted(project.streams.length, 'stream'),
    counted(project.tableReports.length + project.catalog.sources.filter(({ residence }) => residence).length, 'table'),
    counted(project.queries.filter((query) => !isPart(query)).length, 'query', 'queries'),
  ];
  const findings = [counted(faults.length, 'error'), counted(warnings.length, 'warning')];
  process.stdout.write(`${project.file}: ${contents.join(', ')}; ${findings.join(', ')}\n`);
  if (faults.length > 0) process.exitCode = EXIT.fault;
}
