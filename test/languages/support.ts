// One-line spellings of what the readers give, and of the faults that they throw.

import type { Expr } from '../../src/plan/expr.js';
import type { Plan, TriplePattern } from '../../src/plan/plan.js';
import { OntideError } from '../../src/values/errors.js';
import { spellTerm } from '../../src/values/spell.js';
import type { Term } from '../../src/values/term.js';
import { RDF_TYPE, withHead } from '../../src/values/term.js';
import { RDF, XSD } from '../../src/values/vocabulary.js';

export function showTerm(term: Term): string {
  return term === RDF_TYPE ? 'a' : spellTerm(term, { '': 'http://e/', xsd: XSD, rdf: RDF });
}

export function showExpr(expr: Expr): string {
  switch (expr.kind) {
    case 'column':
      return expr.name;
    case 'constant':
      if (expr.value === null) return 'UNBOUND';
      return expr.type === 'term' ? showTerm(expr.value as Term) : JSON.stringify(expr.value);
    case 'call':
      if (expr.name === 'term') return showExpr(expr.args[0]);
      return `${expr.name.replace(XSD, 'xsd:')}(${expr.args.map(showExpr).join(', ')})`;
    case 'fill': {
      const { head, texts, escaped } = expr.template;
      const shape = showTerm(withHead(head, texts.join(escaped ? '%' : '$')));
      return `fill(${shape}, ${expr.args.map(showExpr).join(', ')})`;
    }
    default:
      throw new Error(`a reader gave ${expr.kind}`);
  }
}

export function showTriples(triples: readonly TriplePattern[]): string {
  return triples
    .map(({ subject, predicate, object }) => [subject, predicate, object].map(showExpr).join(' '))
    .join(' . ');
}

export function showPlan(plan: Plan): string {
  switch (plan.kind) {
    case 'pattern':
      return `${plan.scope.windows.map(({ stream }) => stream).join()}${plan.scope.data ? 'data' : ''}{${showTriples(plan.triples)}}`;
    case 'scan':
      return plan.source.name;
    case 'values': {
      const rows = plan.rows.map(
        (row) => `(${row.map((cell) => (cell === null ? 'UNDEF' : showTerm(cell as Term))).join(' ')})`,
      );
      return `values[${plan.columns.map(({ name }) => name).join(' ')}]${rows.join('')}`;
    }
    case 'filter':
      return `${showPlan(plan.input)} | filter ${showExpr(plan.condition)}`;
    case 'project': {
      const outputs = plan.outputs.map(({ name, expr }) =>
        showExpr(expr) === name ? name : `${name}=${showExpr(expr)}`,
      );
      return `${showPlan(plan.input)} | project ${outputs.join(' ')}`;
    }
    case 'join': {
      const condition = plan.condition.kind === 'constant' ? '' : ` on ${showExpr(plan.condition)}`;
      return `join(${plan.inputs.map(showPlan).join(', ')})${condition}`;
    }
    case 'union':
      return `union(${plan.inputs.map(showPlan).join(', ')})`;
    case 'distinct':
      return `${showPlan(plan.input)} | distinct`;
    case 'aggregate': {
      const calls = plan.calls.map(({ name, fn, distinct, args, separator }) => {
        const parts = [...args.map(showExpr), ...(separator === undefined ? [] : [JSON.stringify(separator)])];
        return `${name}=${fn}(${distinct ? 'distinct ' : ''}${parts.join(', ')})`;
      });
      return `${showPlan(plan.input)} | ${[plan.total ? 'total' : 'group', ...plan.keys.map(showExpr), ...calls].join(' ')}`;
    }
    default:
      throw new Error(`a reader gave ${plan.kind}`);
  }
}

export interface Fault {
  readonly code: string;
  /** The message, then the hint. */
  readonly text: string;
  readonly line?: number;
  /** The rest of the line, from the place that the fault points at. */
  readonly at?: string;
}

export function faultOf(read: () => unknown): Fault {
  try {
    read();
  } catch (error) {
    if (!(error instanceof OntideError)) throw error;
    const { code, message, hint, location } = error;
    const at = location?.excerpt?.slice(location.column - 1);
    return { code, text: hint ? `${message}. ${hint}` : message, line: location?.line, at };
  }
  throw new Error('it was accepted');
}

/** In a test's text, `§` marks the place of the fault. */
export function unmark(marked: string): { text: string; at: string } {
  const [before, after] = marked.split('§');
  return { text: before + after, at: after.split(/\r?\n/)[0] };
}
