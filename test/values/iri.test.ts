import { describe, expect, it } from 'vitest';
import { isAbsoluteIri, resolveIri } from '../../src/values/iri.js';

describe('IRI references', () => {
  const base = 'http://plant.example/site/hall/pump?v=1#top';

  it.each([
    '',
    'fan',
    './fan/',
    '/fan',
    '//other.example/a/../b',
    '?v=2',
    '#end',
    '.',
    '..',
    '../..',
    '../../../fan',
    'a//../b',
    'a/./b/../c?x=../y',
    '..fan',
    'urn:x:y',
  ])('resolve %j as a URL does', (reference) => {
    expect(resolveIri(reference, base)).toBe(new URL(reference, base).href);
  });

  it('are not normalised or escaped', () => {
    expect(resolveIri('Kühl', 'HTTP://Plant.example:80')).toBe('HTTP://Plant.example:80/Kühl');
  });

  it('are absolute with a scheme and no forbidden character', () => {
    const texts = ['urn:ü', 'fan', '1a:b', 'http://a/b c', 'http://a/{b}', 'http://a/\n'];
    expect(texts.filter(isAbsoluteIri)).toEqual(['urn:ü']);
  });
});
