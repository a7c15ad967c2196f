// /queries/NAME/why: explains an answer of a query, or its absence.

import { raw, Router, type Request, type Response } from 'express';
import { parseJson } from '../languages/json.js';
import type { Service } from '../runtime/live/service.js';
import { readAnswer, type Asking } from '../runtime/why/question.js';
import { explanationText } from '../runtime/why/text.js';
import { OntideError } from '../values/errors.js';
import { choices } from '../values/suggest.js';
import { isObject } from './client-message.js';
import { MOST_QUERY_BYTES } from './limits.js';
import { allowOnly, bodyOf, queryOf } from './problems.js';

const TIME_NAMES = ['time', 'at', 'instant'];
const ANSWER_NAMES = ['answer', 'binding'];
/** So that a `results` message with one binding can be sent back as it came. */
const MESSAGE_NAMES = ['type', 'id', 'query', 'version'];

function fieldsOf(request: Request): [string, unknown][] {
  const text = bodyOf(request).toString();
  const body = text.trim() === '' ? {} : parseJson({ name: 'body', text });
  if (isObject(body)) return [...queryOf(request), ...Object.entries(body)];
  const hint = 'Send { "time": "2026-03-01T10:00:10Z", "answer": { "room": ":hall" } }.';
  throw new OntideError('invalid', 'the body must be a JSON object', undefined, hint);
}

/** A field with the name of one of the query's variables is a part of the answer. */
function askingOf(fields: readonly [string, unknown][], variables: readonly string[]): Asking {
  const parts: unknown[] = [];
  let time: string | undefined;
  for (const [name, value] of fields) {
    if (TIME_NAMES.includes(name) || name === '_time') {
      if (value !== null && value !== '') time = typeof value === 'string' ? value : JSON.stringify(value);
    } else if (ANSWER_NAMES.includes(name)) {
      parts.push(value);
    } else if (name === 'bindings') {
      parts.push(Array.isArray(value) ? value.slice(0, 1) : value);
    } else if (variables.includes(name.replace(/^[?$]/, ''))) {
      parts.push({ [name]: value });
    } else if (name !== 'format' && !MESSAGE_NAMES.includes(name)) {
      const hint = choices('A question has', name, ['time', 'answer', ...variables]);
      throw new OntideError('invalid', `unknown parameter ${name}`, undefined, hint);
    }
  }
  return { time, answer: readAnswer(parts) };
}

export function whyRoute(service: Service): Router {
  async function answer(request: Request<{ name: string }>, response: Response): Promise<void> {
    const { violations, queries } = service;
    const { name } = request.params;
    const entry = violations.isNamed(name) ? await violations.look((found) => found) : queries.get(name);
    const fields = fieldsOf(request);
    const asking = askingOf(
      fields,
      entry.query.columns.map((column) => column.name),
    );
    const gone = new AbortController();
    response.once('close', () => gone.abort());
    const explanation = await service.why.ask(entry, asking, gone.signal);
    const asText = new Map(fields).get('format') === 'text' || request.accepts(['json', 'text']) === 'text';
    if (asText) response.type('text').send(explanationText(explanation));
    else response.json(explanation);
  }

  const router = Router();
  router
    .route('/queries/:name/why')
    .get(answer)
    .post(raw({ type: () => true, limit: MOST_QUERY_BYTES }), answer)
    .all(allowOnly('GET', 'POST'));
  return router;
}
