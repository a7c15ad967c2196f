// IRI references, resolved by RFC 3986 section 5.2 and not normalised in any other way.

const ABSOLUTE = /^[A-Za-z][A-Za-z\d+.-]*:[^\p{Cc}\p{Cs} <>"{}|^`\\]*$/u;
const PARTS = /^([A-Za-z][A-Za-z\d+.-]*:)?(\/\/[^/?#]*)?([^?#]*)(\?[^#]*)?(#.*)?$/s;

/** Whether the text has a scheme, and no character that an IRI may not hold. */
export function isAbsoluteIri(text: string): boolean {
  return ABSOLUTE.test(text);
}

/** Each part keeps its delimiter, so one that is absent is the empty string. */
interface Parts {
  readonly scheme: string;
  readonly authority: string;
  readonly path: string;
  readonly query: string;
  readonly fragment: string;
}

function split(reference: string): Parts {
  const [, scheme = '', authority = '', path = '', query = '', fragment = ''] = PARTS.exec(reference) ?? [];
  return { scheme, authority, path, query, fragment };
}

function removeDotSegments(path: string): string {
  const root = path.startsWith('/') ? '/' : '';
  const segments = path.slice(root.length).split('/');
  const kept: string[] = [];
  segments.forEach((segment, at) => {
    if (segment === '..') kept.pop();
    if (segment !== '.' && segment !== '..') kept.push(segment);
    else if (at === segments.length - 1) kept.push('');
  });
  return root + kept.join('/');
}

/** A reference that has a scheme is left as it is, as in Turtle and SPARQL. So is any, if the base has none. */
export function resolveIri(reference: string, base: string): string {
  const { scheme, authority, path, query, fragment } = split(reference);
  if (scheme) return reference;
  const from = split(base);
  if (!from.scheme) return reference;
  if (authority) return from.scheme + authority + removeDotSegments(path) + query + fragment;
  const origin = from.scheme + from.authority;
  if (!path) return origin + from.path + (query || from.query) + fragment;
  const folder = from.authority && !from.path ? '/' : from.path.slice(0, from.path.lastIndexOf('/') + 1);
  return origin + removeDotSegments(path.startsWith('/') ? path : folder + path) + query + fragment;
}
