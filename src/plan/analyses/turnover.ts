// Plans whose rows are all new at each instant, so that keeping them up to date costs more than working them out.

import { isVolatile } from '../expr.js';
import { indexedJoin } from '../join-keys.js';
import type { Plan } from '../plan.js';
import { exprsOf, inputsOf, nodesOf } from '../walk.js';
import type { Window } from '../window.js';
import { readsResident } from './resident.js';
import { isStatic, streamScans } from './streams.js';

/** The step of a window that shares no row between one instant and the next. */
function tumblingStep({ from, to, step, closed, rows, pulse }: Window): number | undefined {
  if (from.kind !== 'ago' || to.kind !== 'ago' || !step?.ticks || rows !== undefined || pulse) return undefined;
  return from.span.ticks - to.span.ticks + Number(closed === 'both') <= step.ticks ? step.ticks : undefined;
}

/** Only a join that is kept up to date has a spatial index over rows that change. */
function searchesChangingRows(plan: Plan): boolean {
  const isJoin = plan.kind === 'join' || plan.kind === 'optional' || plan.kind === 'exists';
  return isJoin && !isStatic(plan.inputs[1]) && indexedJoin(plan).spatial !== undefined;
}

function leftmost(plan: Plan): Plan {
  const isLink = ['filter', 'project', 'unnest', 'join', 'optional', 'exists'].includes(plan.kind);
  const isPlain = !exprsOf(plan).some(isVolatile) && !inputsOf(plan).slice(1).some(readsResident);
  return isLink && isPlain && !searchesChangingRows(plan) ? leftmost(inputsOf(plan)[0]) : plan;
}

/** It filters, projects and joins the rows of one window, which are replaced at least as often as anything else changes. */
export function turnsOver(plan: Plan): boolean {
  const base = leftmost(plan);
  if (base.kind !== 'retain') return false;
  const { window } = base.window;
  const step = tumblingStep(window);
  if (window.momentary || step === undefined) return !!window.momentary;
  const isSlower = ({ step: other, pulse }: Window): boolean => !pulse && (other?.ticks ?? 0) >= step;
  const hasOwnPace = nodesOf(plan).some(({ kind }) => kind === 'lasting');
  return !hasOwnPace && streamScans(plan).every((scan) => scan.window && isSlower(scan.window.window));
}
