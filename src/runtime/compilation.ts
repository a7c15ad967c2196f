// Compiles a project's queries, and settles what each is called.

import { Compiler, type CompiledQuery } from '../compiler/compiler.js';
import { faultOfScript, isPart, isScript } from '../compiler/languages.js';
import { hasViolations, VIOLATIONS } from '../compiler/violations/stream.js';
import { violationWarnings } from '../compiler/violations/warnings.js';
import { formatDiagnostic, OntideError, type Diagnostic } from '../values/errors.js';
import { listSome } from '../values/phrases.js';
import { choices } from '../values/suggest.js';
import { upstreamFirst } from './cascade.js';
import type { MappingChecks } from './intake/intake.js';
import { invalidTermFinder } from './invalid-terms.js';
import type { Project } from './project/project.js';
import { finish } from './work.js';

export function compilerFor({ catalog, rules, ontology, tables, documents }: Project): Compiler {
  return new Compiler({ catalog, rules, ontology, tables, documents });
}

export function mappingChecks({ rules }: Project, compiler: Compiler, stream: string): MappingChecks {
  return { countUnmapped: compiler.unmappedCounter(stream), findInvalid: invalidTermFinder(stream, rules) };
}

/** The warnings about a project, then those about these queries of it. */
export function compileWarnings(project: Project, compiler: Compiler, queries: readonly CompiledQuery[]): Diagnostic[] {
  // The views that read a relation repeat what is said of it.
  const ofQueries = new Map(queries.flatMap(({ warnings }) => warnings).map((each) => [formatDiagnostic(each), each]));
  return [...project.warnings, ...compiler.warnings, ...ofQueries.values(), ...aliasWarnings(queries, queries)];
}

/** With those about violations, for which the static data has to be read. */
export function projectWarnings(project: Project, compiler: Compiler, queries: readonly CompiledQuery[]): Diagnostic[] {
  return [...compileWarnings(project, compiler, queries), ...finish(violationWarnings(compiler.violations, project))];
}

export function unknownQuery(name: string, names: readonly string[]): OntideError {
  return new OntideError('unknown', `unknown query ${name}`, undefined, choices('This project has', name, names));
}

/** The names in a script ignore case. */
function isCalled(query: Pick<CompiledQuery, 'name' | 'alias' | 'source'>, name: string): boolean {
  return [query.name, query.alias].some((each) => each?.toLowerCase() === name.toLowerCase()) && isScript(query.source);
}

/** A name beats an alias, and of two equal aliases the first stands. */
export function findQuery(queries: readonly CompiledQuery[], name: string): CompiledQuery | undefined {
  return (
    queries.find((query) => query.name === name) ??
    queries.find((query) => query.alias === name) ??
    queries.find((query) => isCalled(query, name))
  );
}

/** One warning for each `REGISTER` name of `some` that leads to another of `all`. */
export function aliasWarnings(some: readonly CompiledQuery[], all: readonly CompiledQuery[]): Diagnostic[] {
  return [...new Set(some.flatMap(({ alias }) => alias ?? []))].flatMap((alias) => {
    const owner = findQuery(all, alias);
    const losers = some.filter((query) => query.alias === alias && query !== owner).map(({ name }) => name);
    if (!owner || losers.length === 0) return [];
    return [{ message: `the REGISTER name ${alias} of ${listSome(losers)} is ignored: it names query ${owner.name}` }];
  });
}

/** Each query of the project, compiled, or the reason why it cannot be. */
export function compileEach(project: Project, compiler: Compiler): { queries: CompiledQuery[]; faults: OntideError[] } {
  const queries: CompiledQuery[] = [];
  const faults: OntideError[] = [];
  for (const { name, source } of project.queries) {
    try {
      queries.push(compiler.compile(name, source));
    } catch (error) {
      if (!(error instanceof OntideError)) throw error;
      // The streams of a script share its syntax errors.
      if (!faults.some((other) => formatDiagnostic(other) === formatDiagnostic(error))) faults.push(error);
    }
  }
  return { queries, faults };
}

function violationsBeside(queries: readonly CompiledQuery[], { violations }: Compiler): CompiledQuery {
  return violations.over(violations.windowsFor(queries));
}

/** The queries with these names or aliases, or all if none is named. A fault in any other query does not matter. */
export function compileChosen(project: Project, compiler: Compiler, names: readonly string[] = []): CompiledQuery[] {
  const shown = project.queries.filter((query) => !isPart(query));
  if (names.length === 0) return shown.map(({ name, source }) => compiler.compile(name, source));
  const chosen = new Map<string, CompiledQuery>();
  const isBuiltIn = hasViolations(project.catalog);
  const known = [...shown.map((query) => query.name), ...(isBuiltIn ? [VIOLATIONS] : [])];
  for (const name of names) {
    if (isBuiltIn && name === VIOLATIONS) {
      chosen.set(name, violationsBeside(compileEach(project, compiler).queries, compiler));
      continue;
    }
    const file =
      project.queries.find((each) => each.name === name) ?? project.queries.find((each) => isCalled(each, name));
    const query = file
      ? compiler.compile(file.name, file.source)
      : findQuery(compileEach(project, compiler).queries, name);
    if (!query) {
      const naming = project.queries.filter(({ source }) => source.text.toLowerCase().includes(name.toLowerCase()));
      throw naming.map(({ source }) => faultOfScript(source)).find(Boolean) ?? unknownQuery(name, known);
    }
    chosen.set(query.name, query);
  }
  return [...chosen.values()];
}

/** The same for a replay. All includes `violations` if a row of a file could be one, or if there is nothing else. */
export function compileReplayed(project: Project, compiler: Compiler, names: readonly string[] = []): CompiledQuery[] {
  const queries = compileChosen(project, compiler, names);
  if (names.length > 0 || project.ontology.constraints.length === 0 || !hasViolations(project.catalog)) return queries;
  const { violations } = compiler;
  const isExposed = project.streams.some(
    ({ source, files, replay }) =>
      (files.length > 0 || replay !== undefined) && violations.streams.includes(source.name),
  );
  return isExposed || queries.length === 0 ? [...queries, violationsBeside(queries, compiler)] : queries;
}

/** The chosen queries and those that they read, each after those that it reads. */
export function withUpstream(project: Project, compiler: Compiler, chosen: readonly CompiledQuery[]): CompiledQuery[] {
  const compiled = new Map(chosen.map((query) => [query.name, query]));
  return upstreamFirst(chosen, (name) => {
    if (!compiled.has(name)) compiled.set(name, compileChosen(project, compiler, [name])[0]);
    return compiled.get(name);
  });
}

export function varsOf(query: CompiledQuery): string[] {
  return query.columns.map(({ name }) => name);
}
