// The OpenAPI 3.1 document, made of the routes' declarations.

import * as z from 'zod';
import { PROBLEM_TYPE } from './problems.js';
import type { Content, Reply, Route } from './route.js';
import { problem } from './schemas/common.js';
import { clientMessage, serverMessage } from './schemas/socket.js';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** That of the API, which only grows. */
const API_VERSION = '1';

const PROBLEM: Reply = { description: 'A refusal or a fault.', content: { [PROBLEM_TYPE]: problem } };

const TOKEN = {
  type: 'http',
  scheme: 'bearer',
  description: 'Needed if the server has tokens. An operation names the role that it takes, and admin has every role.',
};

function securityOf(role: Route['role']): object[] {
  return role === 'anyone' ? [] : [{ token: role === 'holder' ? [] : [role] }];
}

function mapValues<From, To>(record: Readonly<Record<string, From>>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

export function openApiDocument(routes: readonly Route[]): object {
  const schemas: Record<string, unknown> = {};

  /** Those with an `id` become components. As inputs, objects are open to the keys that later versions add. */
  function fieldsOf(object: z.ZodObject): JsonSchema {
    const text = JSON.stringify(z.toJSONSchema(object, { io: 'input', unrepresentable: 'any' }));
    const { $defs, ...schema } = JSON.parse(text.replaceAll('"#/$defs/', '"#/components/schemas/')) as JsonSchema;
    Object.assign(schemas, $defs);
    return schema;
  }

  function schemaOf(value: z.ZodType): unknown {
    return fieldsOf(z.object({ value })).properties?.value;
  }

  function parametersOf(object: z.ZodObject | undefined, place: 'path' | 'query' | 'header'): object[] {
    const { properties = {}, required = [] } = object ? fieldsOf(object) : {};
    return Object.entries(properties).map(([name, field]) => {
      const { description, deprecated, ...schema } = field as JsonSchema;
      return { name, in: place, description, deprecated, required: required.includes(name), schema };
    });
  }

  function contentOf(content: Content): object {
    return mapValues(content, (schema) => (schema ? { schema: schemaOf(schema) } : {}));
  }

  function responseOf({ description, content, headers }: Reply): object {
    return {
      description,
      headers: headers && mapValues(headers, (meaning) => ({ description: meaning, schema: { type: 'string' } })),
      content: content && contentOf(content),
    };
  }

  const paths: Record<string, Record<string, object>> = {};
  for (const { id, method, at, summary, role, path, query, headers, body, replies } of routes) {
    (paths[at] ??= {})[method] = {
      operationId: id,
      summary,
      security: securityOf(role),
      parameters: [...parametersOf(path, 'path'), ...parametersOf(query, 'query'), ...parametersOf(headers, 'header')],
      requestBody: body && {
        required: !body.isOptional,
        content: contentOf(body.content ?? { 'application/json': body.json }),
      },
      responses: mapValues({ ...replies, default: PROBLEM }, responseOf),
    };
  }
  [clientMessage, serverMessage].forEach(schemaOf);
  const description = 'Continuous queries over mapped streams, under an ontology.';
  return {
    openapi: '3.1.0',
    info: { title: 'Ontide', version: API_VERSION, description },
    servers: [{ url: '.' }],
    paths,
    components: { schemas, securitySchemes: { token: TOKEN } },
  };
}
