// Runs once before the Flink tests, and starts their cluster unless FLINK_URL names one.

import { startCluster } from '../../scripts/flink-cluster.js';
import { findFlink } from '../../scripts/flink-jars.js';

export default async function setUp() {
  if (process.env.FLINK_URL) return undefined;
  const { jars, lack } = findFlink();
  if (lack) {
    if (process.env.CI === 'true') throw new Error(`these tests need Flink, but ${lack}`);
    process.stderr.write(`Skipping the tests that need Flink: ${lack}.\n`);
    return undefined;
  }
  const cluster = await startCluster(jars);
  Object.assign(process.env, { FLINK_URL: cluster.url, FLINK_HOME: jars, ONTIDE_TEST_CLUSTER: cluster.folder });
  return cluster.stop;
}
