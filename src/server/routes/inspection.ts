// The routes that an editor needs: what a text would do, and which names and axioms there are. None changes anything.

import { basename, dirname, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Response } from 'express';
import * as z from 'zod';
import type { CompiledQuery } from '../../compiler/compiler.js';
import { explainInSections } from '../../compiler/explain.js';
import { queryLanguage } from '../../compiler/languages.js';
import { isFixed } from '../../compiler/past.js';
import type { Program } from '../../engine/program.js';
import type { Source } from '../../plan/catalog.js';
import { STATIC_TRIPLES } from '../../plan/catalog.js';
import { ticksToMillis } from '../../runtime/clock.js';
import { varsOf } from '../../runtime/compilation.js';
import { sentText } from '../../runtime/live/queries/sent-text.js';
import type { Service } from '../../runtime/live/service.js';
import { prefixesOf } from '../../runtime/vocabulary/prefixes.js';
import type { Terms } from '../../runtime/vocabulary/terms.js';
import { OntideError } from '../../values/errors.js';
import { isAbsoluteIri } from '../../values/iri.js';
import { Timing } from '../../windows/timing.js';
import { remark } from '../messages.js';
import { fault } from '../reading.js';
import { textOf } from '../request.js';
import { json, route, type Route, type Sent } from '../route.js';
import { axioms, vocabulary } from '../schemas/ontology.js';
import { flag, named, on, origin, textName } from '../schemas/requests.js';
import { check, plans } from '../schemas/status.js';
import { QUERY_BODY, queryNamed } from './queries.js';

const MOST_AXIOMS = 1000;
/** So many terms are written before others get a turn. */
const TERMS_AT_A_TIME = 1000;

const CHECK = z.strictObject({
  plan: flag('plan').optional().describe('Adds `plans`.'),
  name: textName.default('query'),
  on: on.optional(),
  origin: origin.optional(),
});

function wholeNumber(name: string): z.ZodNumber {
  const error = `${name} must be a whole number, and not negative`;
  return z.coerce.number(error).int(error).nonnegative(error) as z.ZodNumber;
}

const AXIOMS = z.strictObject({
  about: z
    .string()
    .refine(isAbsoluteIri, fault('about must be a whole IRI', 'Leave out < and >, and write # as %23.'))
    .optional()
    .describe('The IRI of a term that they mention.'),
  document: z.string().optional(),
  offset: wholeNumber('offset').default(0),
  limit: wholeNumber('limit').max(MOST_AXIOMS, `limit may be ${MOST_AXIOMS} at most`).default(200),
});

function plansOf(queries: readonly CompiledQuery[]): Sent<typeof plans> {
  return queries.map((query) => ({ query: query.name, sections: explainInSections(query) }));
}

/** In seconds. Undefined if the instants depend on the rows, or do not recur. */
function stepOf({ windows, tick }: Program): number | undefined {
  if (!windows.every(({ window }) => new Timing(window, tick).isScheduled)) return undefined;
  const steps = windows.flatMap(({ window: { step, pulse } }) => {
    if (!step) return [];
    if (pulse) return ticksToMillis(pulse.every, tick) / 1000;
    return (step.months * 30 + step.days) * 86_400 + ticksToMillis(step.ticks, tick) / 1000;
  });
  return steps.length > 0 ? Math.min(...steps) : undefined;
}

async function checked(service: Service, text: string, query: z.output<typeof CHECK>): Promise<Sent<typeof check>> {
  const { name } = query;
  const language = queryLanguage({ name, text });
  try {
    const { queries, subscribable } = await service.inspector.compile(
      sentText(name, text, service.project.limits, query),
    );
    const [compiled] = queries;
    return {
      version: service.version.number,
      language,
      errors: [],
      warnings: queries.flatMap(({ warnings }) => warnings.map(remark)),
      vars: varsOf(compiled),
      streams: [...compiled.streams, ...compiled.histories],
      continuous: compiled.program.windows.some(({ window }) => !isFixed(window)),
      step: stepOf(compiled.program),
      subscribable,
      plans: query.plan ? plansOf(queries) : undefined,
    };
  } catch (error) {
    if (!(error instanceof OntideError)) throw error;
    const nothing = { warnings: [], vars: [], streams: [], continuous: false, subscribable: false };
    return { version: service.version.number, language, errors: [{ code: error.code, ...remark(error) }], ...nothing };
  }
}

function sourceEntry(source: Source, { shapes }: Terms): Sent<typeof vocabulary>['streams'][number] {
  const { name, aliases, columns, time, key, rdf, derived } = source;
  return {
    name,
    aliases: aliases?.length ? aliases : undefined,
    columns: rdf ? [] : columns.map((column) => ({ name: column.name, type: column.type })),
    time,
    key,
    shapes: [...(shapes.get(name)?.values() ?? [])],
    rdf: rdf || undefined,
    query: derived ? name : undefined,
  };
}

async function vocabularyOf({ version, inspector }: Service): Promise<Sent<typeof vocabulary>> {
  const terms = await inspector.terms(version);
  const entries = (wanted: Source['kind']): Sent<typeof vocabulary>['streams'] =>
    inspector.sources
      .filter(({ kind, name }) => kind === wanted && name !== STATIC_TRIPLES.name)
      .map((source) => sourceEntry(source, terms));
  return {
    project: basename(dirname(resolve(version.project.file))),
    version: version.number,
    prefixes: prefixesOf(version.project),
    streams: entries('stream'),
    tables: entries('table'),
    individuals: terms.individuals,
    classes: terms.classes,
    properties: terms.properties,
  };
}

/** A large ontology's terms come to many megabytes. */
async function sendInParts(
  response: Response,
  { classes, properties, ...rest }: Sent<typeof vocabulary>,
): Promise<void> {
  response.type('json').write(JSON.stringify(rest).slice(0, -1));
  for (const [key, terms] of Object.entries({ classes, properties })) {
    response.write(`,"${key}":[`);
    for (let from = 0; from < terms.length && !response.destroyed; from += TERMS_AT_A_TIME) {
      response.write((from > 0 ? ',' : '') + JSON.stringify(terms.slice(from, from + TERMS_AT_A_TIME)).slice(1, -1));
      await nextTurn();
    }
    response.write(']');
  }
  response.end('}');
}

export function inspectionRoutes(service: Service): Route[] {
  const { inspector } = service;
  return [
    route(
      {
        id: 'checkQuery',
        role: 'read',
        method: 'post',
        at: '/check',
        summary: "Compiles a query's text without running it",
        query: CHECK,
        body: QUERY_BODY,
        replies: { 200: json(check, 'What was found, for a faulty text too.') },
      },
      async ({ query, request, response }) => response.json(await checked(service, textOf(request), query)),
    ),
    route(
      {
        id: 'getPlan',
        role: 'read',
        method: 'get',
        at: '/queries/{name}/plan',
        summary: 'Shows a registered query after each stage of compiling',
        path: named('a query'),
        replies: { 200: json(plans, 'Its plan.') },
      },
      async ({ path, response }) => {
        const { query } = await queryNamed(service, path.name);
        response.json(plansOf(inspector.withParts(query)));
      },
    ),
    route(
      {
        id: 'getVocabulary',
        role: 'read',
        method: 'get',
        at: '/vocabulary',
        summary: "Lists the project's prefixes, streams, tables, classes and properties",
        replies: { 200: json(vocabulary, 'Under the version in force.') },
      },
      async ({ response }) => sendInParts(response, await vocabularyOf(service)),
    ),
    route(
      {
        id: 'listAxioms',
        role: 'read',
        method: 'get',
        at: '/axioms',
        summary: 'Lists axioms, each with the document that states it',
        query: AXIOMS,
        replies: { 200: json(axioms, 'In the order in which they are written.') },
      },
      async ({ query, response }) => {
        const { version } = service;
        response.json({ version: version.number, ...(await inspector.axioms(version, query)) } satisfies Sent<
          typeof axioms
        >);
      },
    ),
  ];
}
