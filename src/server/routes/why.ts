// Explains an answer, or its absence: of a registered query, or of a text.

import type { Request, Response } from 'express';
import * as z from 'zod';
import { sentText } from '../../runtime/live/queries/sent-text.js';
import type { Service } from '../../runtime/live/service.js';
import type { Asked } from '../../runtime/why/from-log.js';
import { readAnswer, type Asking } from '../../runtime/why/question.js';
import { explanationText } from '../../runtime/why/text.js';
import { OntideError } from '../../values/errors.js';
import { choices } from '../../values/suggest.js';
import { fault } from '../reading.js';
import { route, whenGone, type Route } from '../route.js';
import { explanation } from '../schemas/explanation.js';
import { named, on, origin, textName } from '../schemas/requests.js';
import { queryNamed } from './queries.js';

const TIME_NAMES = ['time', 'at', 'instant'];
const ANSWER_NAMES = ['answer', 'binding'];
/** So that a `results` message with one binding can be sent back as it came. */
const MESSAGE_NAMES = ['type', 'id', 'query', 'version'];

const INSTANT = 'The instant. By default, the latest that fits.';

const FORMAT = { format: z.string().optional().describe('`text` gives what `ontide why` prints.') };

/** Any other parameter is a variable of the query. */
const PARAMETERS = z.looseObject({
  time: z.string().optional().describe(INSTANT),
  answer: z.array(z.string()).default([]).describe('VAR=TERM, or a binding in JSON.'),
  binding: z.array(z.string()).default([]).describe('The same as `answer`.'),
  ...FORMAT,
});

const QUESTION = {
  time: z.union([z.string(), z.number()], '"time" must be a string').nullish().describe(INSTANT),
  answer: z.unknown().optional().describe('Some or all of a binding. A term may also be written as in Turtle.'),
};

const ABOUT_QUERY = z
  .looseObject(
    QUESTION,
    fault('the body must be a JSON object', 'Send { "time": "2026-03-01T10:00:10Z", "answer": { "room": ":hall" } }.'),
  )
  .describe('A `results` message will do too.');

const ABOUT_TEXT = z.strictObject({
  text: z.string(),
  name: textName.optional(),
  on: on.optional(),
  origin: origin.optional(),
  ...QUESTION,
});

const REPLIES = {
  200: {
    description: 'For an answer that is missing too.',
    content: { 'application/json': explanation, 'text/plain': undefined },
  },
};

/** A field with the name of one of the query's variables is a part of the answer. */
function askingOf(fields: readonly [string, unknown][], variables: readonly string[]): Asking {
  const parts: unknown[] = [];
  let time: string | undefined;
  for (const [name, value] of fields) {
    if (TIME_NAMES.includes(name) || name === '_time') {
      if ((value ?? '') !== '') time = typeof value === 'string' ? value : JSON.stringify(value);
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

export function whyRoutes(service: Service): Route[] {
  async function answer(
    asked: Asked,
    given: readonly Record<string, unknown>[],
    request: Request,
    response: Response,
  ): Promise<void> {
    const fields = given.flatMap((each) => Object.entries(each));
    const variables = asked.query.columns.map(({ name }) => name);
    const found = await service.why.ask(asked, askingOf(fields, variables), whenGone(response));
    const asText = new Map(fields).get('format') === 'text' || request.accepts(['json', 'text']) === 'text';
    if (asText) response.type('text').send(explanationText(found));
    else response.json(found);
  }

  const ofQuery = {
    at: '/queries/{name}/why',
    summary: "Explains a query's answer, or why it is missing",
    path: named('a query'),
    query: PARAMETERS,
    replies: REPLIES,
  };
  return [
    route({ ...ofQuery, id: 'getWhy', role: 'read', method: 'get' }, async ({ path, query, request, response }) =>
      answer(await queryNamed(service, path.name), [query], request, response),
    ),
    route(
      {
        ...ofQuery,
        id: 'askWhy',
        role: 'read',
        method: 'post',
        body: { limit: 'query', json: ABOUT_QUERY, isOptional: true },
      },
      async ({ path, query, json, request, response }) =>
        answer(await queryNamed(service, path.name), [query, json], request, response),
    ),
    route(
      {
        id: 'askWhyOfText',
        role: 'read',
        method: 'post',
        at: '/why',
        summary: "The same for a query that is not registered, such as a subscription's own text",
        query: z.strictObject(FORMAT),
        body: { limit: 'query', isEscaped: true, json: ABOUT_TEXT },
        replies: REPLIES,
      },
      async ({ query, json, request, response }) => {
        const asked = await service.inspector.asked(
          sentText(json.name ?? 'query', json.text, service.project.limits, json),
          json.name,
        );
        await answer(asked, [query, { time: json.time, answer: json.answer }], request, response);
      },
    ),
  ];
}
