// The kinds of query by which CQL was introduced: auctions, network traffic and Linear Road.

import { expect, it } from 'vitest';
import { answers } from './support.js';

function project(stream: string, rows: string) {
  const settings = `tick: 1s\nstreams: { ${stream}: { from: rows.csv, time: t } }\nqueries: [views.sql]`;
  return { 'ontide.yaml': settings, 'rows.csv': rows.replaceAll(' ', '\n') };
}

it('the hottest auction item has no fewer bids than any other', async () => {
  const bids = project('bid', 't,item,price 10,vase,5 20,lamp,7 30,vase,6 70,lamp,8 80,lamp,9 130,rug,3 150,vase,9');
  const query = `SELECT RSTREAM(item) FROM
    (SELECT b1.item, COUNT(*) AS num FROM Bid [RANGE 1 MINUTE SLIDE 1 MINUTE] b1 GROUP BY b1.item)
    WHERE num >= ALL (SELECT COUNT(*) FROM Bid [RANGE 1 MINUTE SLIDE 1 MINUTE] b2 GROUP BY b2.item)`;
  expect(await answers(query, bids)).toBe('60: vase | 120: lamp | 180: rug, vase');
});

it('the traffic of each source address, and the sources with over half of it', async () => {
  const packets = project('packets', 't,src,len 0,h1,100 1,h2,40 2,h2,40 3,h2,40 5,h1,10');
  const traffic = 'Traffic: SELECT src, SUM(len) AS bytes FROM Packets [RANGE 3] GROUP BY src\n';
  expect(await answers(`${traffic} q: SELECT * FROM Traffic`, packets)).toBe(
    '0: h1 100 | 1: h1 100, h2 40 | 2: h1 100, h2 80 | 3: h1 100, h2 120 | 4: h2 120 | 5: h1 10, h2 80',
  );
  const heavy = 'q: SELECT ISTREAM(src) FROM Traffic WHERE 2 * bytes > (SELECT SUM(bytes) FROM Traffic)';
  expect(await answers(traffic + heavy, packets)).toBe('0: h1 | 3: h2');
});

it('a car has stopped when its last four reports are from one place, and two such cars are an accident', async () => {
  const places = { 1: [10, 20, 20, 20, 20, 20, 30], 2: [5, 10, 20, 20, 20, 20, 20], 3: [1, 2, 3, 3, 3, 4, 5] };
  const rows = Object.entries(places).flatMap(([car, all]) => all.map((pos, i) => `${30 * i},${car},${pos}`));
  const reports = project('reports', `t,car,pos ${rows.join(' ')}`);
  const stopped = `CREATE VIEW stopped AS SELECT car, MIN(pos) AS pos FROM reports [PARTITION BY car ROWS 4]
    GROUP BY car HAVING COUNT(*) = 4 AND COUNT(DISTINCT pos) = 1;`;
  expect(await answers(`${stopped} q: SELECT * FROM stopped`, reports)).toBe('120: 1 20 | 150: 1 20, 2 20 | 180: 2 20');
  const accidents = 'SELECT a.pos FROM stopped a, stopped b WHERE a.pos = b.pos AND a.car < b.car';
  expect(await answers(`${stopped} q: ISTREAM(${accidents})`, reports)).toBe('150: 20');
  expect(await answers(`${stopped} q: DSTREAM(${accidents})`, reports)).toBe('180: 20');
});
