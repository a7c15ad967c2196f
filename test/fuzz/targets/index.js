// Each target takes an input and its judge.

import { events, rows } from './decoders.js';
import { monitor, query, sql } from './languages.js';
import { init, jsonPath, projectFile } from './projects.js';
import { address, geometry, regex, timePattern, value } from './values.js';
import { archive, flinkPart, http, message, pgoutput } from './wires.js';

export const TARGETS = {
  sparql: query,
  starql: query,
  view: query,
  sql,
  tessla: monitor,
  rtlola: monitor,
  r2rml: projectFile,
  obda: projectFile,
  jsonpath: jsonPath,
  ontology: projectFile,
  'rdf-xml': projectFile,
  'json-ld': projectFile,
  project: projectFile,
  csv: rows('csv'),
  json: rows('json'),
  ndjson: rows('ndjson'),
  trace: rows('trace'),
  trig: events('trig'),
  nquads: events('nquads'),
  'json-ld-events': events('jsonld'),
  init,
  'sql-stream': projectFile,
  archive,
  value,
  'time-pattern': timePattern,
  geometry,
  regex,
  address,
  pgoutput,
  'flink-part': flinkPart,
  message,
  http,
};
