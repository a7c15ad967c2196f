// The benchmark's parts, in groups.

import { historyQuery } from './durable/history-query.js';
import { ingest } from './durable/ingest.js';
import { restart } from './durable/restart.js';
import { roadRating } from './linear-road/rating/rating.js';
import { roadReplay } from './linear-road/replay.js';
import { latency } from './live/latency.js';
import { subscribers } from './live/subscribers.js';
import { memory } from './memory.js';
import { bursts, instances, mapFill } from './monitors/monitors.js';
import { generatedSql } from './peers/flink/generated.js';
import { peers } from './peers/peers.js';
import { BRICK_FILE } from './reasoning/brick.js';
import { brickLoad } from './reasoning/brick-load.js';
import { brickSpeed } from './reasoning/brick-speed.js';
import { liveChange } from './reasoning/live-change.js';
import { requiem } from './reasoning/requiem.js';
import { rise } from './rise.js';
import { manyQueries } from './scaling/many-queries.js';
import { variants } from './scaling/variants.js';
import { spatialJoin } from './spatial/spatial-join.js';

/**
 * A part's `run` takes the request with a scratch `folder`, and yields the targets that are missed. Parts with the same
 * `run` are measured together. `needs` is a path in the folder of suites.
 */
export const GROUPS = {
  sensors: { peers: { run: peers }, memory: { run: memory } },
  cluster: { 'generated-sql': { run: generatedSql } },
  scaling: {
    'text-rows': { run: variants },
    'long-window': { run: variants },
    'many-sensors': { run: variants },
    cql: { run: variants },
    'many-queries': { run: manyQueries },
  },
  live: { latency: { run: latency }, subscribers: { run: subscribers } },
  reasoning: {
    requiem: { run: requiem, needs: 'requiem' },
    'brick-load': { run: brickLoad, needs: BRICK_FILE },
    'brick-speed': { run: brickSpeed, needs: BRICK_FILE },
    'live-change': { run: liveChange, needs: BRICK_FILE },
  },
  durable: { ingest: { run: ingest }, restart: { run: restart }, 'history-query': { run: historyQuery } },
  road: { 'road-replay': { run: roadReplay }, 'road-rating': { run: roadRating } },
  time: { rise: { run: rise } },
  spatial: { 'spatial-join': { run: spatialJoin } },
  monitors: { bursts: { run: bursts }, 'map-fill': { run: mapFill }, instances: { run: instances } },
};
