// The ontology, why, plan and flow views in a real browser.

import type { Browser, Locator } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { post, serverOf } from '../server/client.js';
import { launchBrowser, visit } from '../support/browser.js';
import { PREFIXES, writeProject } from '../support/project.js';
import { lacks } from '../support/servers.js';

const MARKUP = '<img src=x><b>bold</b>';
const WINDOW = '[RANGE PT10S STEP PT10S CLOSED RIGHT]';

const PROJECT = {
  'ontide.yaml': `
streams:
  events: { columns: { ts: timestamp, machine: string, kind: string, note: string }, time: ts }
mappings: [mapping.ttl]
ontologies: [plant.ttl]
queries: [failures.rq, total.rq]`,
  'mapping.ttl': `${PREFIXES}
    :eventsMap rr:logicalTable [ rr:tableName "events" ] ;
      rr:subjectMap [ rr:template "http://example.org/{machine}" ] ;
      rr:predicateObjectMap [ rr:predicate rdf:type ; rr:objectMap [ rr:template "http://example.org/{kind}" ] ] .
    :failuresMap rr:logicalTable [ rr:tableName "failures" ] ;
      rr:subjectMap [ rr:column "machine" ; rr:class :Reported ] .`,
  'plant.ttl': `${PREFIXES}
    :Failure rdfs:subClassOf :Event . :Leak rdfs:subClassOf :Failure . :Inspection rdfs:subClassOf :Event .
    :Inspection rdfs:comment ${JSON.stringify(MARKUP)} .
    ${Array.from({ length: 300 }, (_, at) => `:Part${at} rdfs:subClassOf :Spare .`).join('\n')}`,
  'failures.rq': `PREFIX : <http://example.org/>
    SELECT ?machine FROM NAMED WINDOW :w ON <events> ${WINDOW} WHERE { WINDOW :w { ?machine a :Failure } }`,
  'total.rq': `PREFIX : <http://example.org/>
    SELECT (COUNT(*) AS ?n) FROM NAMED WINDOW :w ON <failures> ${WINDOW} WHERE { WINDOW :w { ?m a :Reported } }`,
};

const textOf = (locator: Locator) => expect.poll(() => locator.textContent(), { timeout: 30_000 });

describe.skipIf(lacks('chromium'))('the panels', () => {
  let browser: Browser;
  beforeAll(async () => void (browser = await launchBrowser()));
  afterAll(() => browser.close());

  async function open(hash: string, files = {}) {
    const url = await serverOf(writeProject({ ...PROJECT, ...files }));
    const { page, errors } = await visit(browser, `${url}/${hash}`, { reducedMotion: 'reduce' });
    async function push(): Promise<void> {
      const rows = [
        { ts: '2026-03-01T10:00:01Z', machine: 'pump1', kind: 'Leak', note: MARKUP },
        { ts: '2026-03-01T10:00:02Z', machine: 'pump2', kind: 'Inspection' },
        { ts: MARKUP, machine: 'pump3', kind: 'Leak' },
      ];
      await post(`${url}/streams/events?watermark=2026-03-01T10:00:11Z`, 'application/json', JSON.stringify(rows));
    }
    const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
    // The browser reports each refusal of the service.
    const faults = () => errors.filter((error) => !error.includes('status of 400'));
    return { page, push, press, faults };
  }

  it('walk the tree by keys, and try, add, undo and retract an axiom', async () => {
    const { page, push, press, faults } = await open('#/ontology');
    await push();
    const tree = page.getByRole('tree', { name: 'Classes' });
    const active = tree.locator('.active');
    for (const [key, name] of [
      ['End', 'Spare'],
      ['ArrowRight', 'Spare'],
      ['End', 'Part299'],
    ]) {
      await tree.press(key);
      await textOf(active).toBe(name);
    }
    expect(await tree.getByRole('treeitem').count()).toBeLessThan(60);
    for (const [key, name] of [
      ['ArrowLeft', 'Spare'],
      ['Home', 'Event'],
      ['ArrowRight', 'Event'],
      ['i', 'Inspection'],
    ]) {
      await tree.press(key);
      await textOf(active).toBe(name);
    }
    await tree.press('Enter');
    const details = page.getByRole('region', { name: 'Details' });
    await textOf(details).toContain(MARKUP);

    const box = page.getByRole('region', { name: 'Change the ontology' });
    await page.getByLabel('Start from a sentence').selectOption({ label: 'Every :Inspection is also a …' });
    await page.getByLabel('Blank 2').fill('nope:Failure');
    await press('Dry run');
    await textOf(box.locator('.cm-lintRange-error')).toBe('nope:Failure');
    await page.getByLabel('Blank 2').fill('Failure');
    await press('Dry run');
    await textOf(box.getByRole('group', { name: 'What failures would gain and lose' })).toBe('machine+:pump2');
    await press('Add');
    await textOf(details).toContain(':Inspection rdfs:subClassOf :Failure');
    await press('Undo');
    await textOf(box).toContain('Undone. The ontology is at version 3.');
    await textOf(details).not.toContain(':Failure');

    await page.getByLabel('Find a class').fill('leak');
    await page.getByLabel('Find a class').press('Enter');
    expect(await tree.getByRole('treeitem').allTextContents()).toEqual(['Event', 'Failure', 'Leak']);
    await press('Take back :Leak rdfs:subClassOf :Failure');
    await textOf(box.getByRole('group', { name: 'What failures would gain and lose' })).toBe('machine−:pump1');
    await press('Retract');
    await textOf(box).toContain('Retracted. The ontology is at version 4.');
    await press('Undo');
    await textOf(box).toContain('version 5');
    await textOf(tree).toBe('EventFailureLeak');
    await page.getByRole('radio', { name: 'Add' }).click();
    await page.getByRole('textbox', { name: 'Axioms' }).press('Enter');
    await page.keyboard.insertText(':A rdfs:subClassOf [ owl:onProperty :p ; owl:allValuesFrom :B ]');
    await press('Dry run');
    await textOf(box).toContain('line 2, a universal restriction');
    await box.locator('.cm-lintRange-warning').first().waitFor();
    expect(faults()).toEqual([]);
  });

  it('show a dry run in which a row lacks a variable that every object seems to have', async () => {
    const query = `PREFIX : <http://example.org/>
      SELECT ?machine ?constructor FROM NAMED WINDOW :w ON <events> ${WINDOW}
      WHERE { WINDOW :w { ?machine a :Odd } OPTIONAL { VALUES (?machine ?constructor) { (:pump1 :acme) } } }`;
    const { page, push, press, faults } = await open('#/ontology', { 'total.rq': query });
    await push();
    await page.getByRole('textbox', { name: 'Axioms' }).fill(':Event rdfs:subClassOf :Odd');
    await press('Dry run');
    const effect = page.getByRole('group', { name: 'What total would gain and lose' });
    await textOf(effect).toBe('machineconstructor+:pump1:acme+:pump2');
    expect(faults()).toEqual([]);
  });

  it('lead from the flow to a query, its plan, its proof through a cascade, and why not', async () => {
    const { page, push, press, faults } = await open('#/flow');
    const events = page.getByRole('button', { name: 'stream events' });
    await textOf(events).toContain('No rows yet');
    await push();
    await events.press('Enter');
    await textOf(page.getByRole('complementary', { name: 'Details of events' })).toContain(MARKUP);
    await textOf(events).toContain('1 rejected');
    for (const key of ['ArrowRight', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
    await textOf(page.getByRole('complementary', { name: 'Details of total' })).toContain('Waits for failures');
    await press('Open the query');

    await page.getByRole('tab', { name: 'Plan' }).click();
    await textOf(page.getByRole('region', { name: 'As written' })).toContain('?m a :Reported');
    await page.getByRole('tab', { name: 'Table' }).click();
    await page.getByRole('button', { name: 'Why?' }).first().click();
    const why = page.getByRole('complementary', { name: 'Why?' });
    await press('Why did failures give this?');
    await textOf(why).toMatch(
      /failures gives this answer.*:pump1 a :Failure.*:Leak rdfs:subClassOf :Failure.*:pump1 a :Leak.*:eventsMap/,
    );
    await why.getByRole('cell', { name: MARKUP }).waitFor();

    await why.getByText('Ask about other values').click();
    await why.getByLabel('?machine').fill('pump2');
    await press('Ask');
    await textOf(why).toMatch(/failures gives no such answer.*A pattern has no match/);
    await press('Back to the last question');
    await textOf(why).toContain('failures gives this answer');
    expect(await page.locator('main img, main b, aside img, aside b').count()).toBe(0);
    expect(faults()).toEqual([]);
  });
});
