// Where a project's deployments are. Only its file is read, so jobs can be listed and stopped whatever else is broken.

import { dirname } from 'node:path';
import { findProjectFile, readText } from '../project/files.js';
import { readFlinkSection } from '../project/flink.js';
import { readSettings } from '../project/schema.js';
import { ProjectText } from '../project/text.js';
import type { Home } from './record.js';

export async function homeOf(path: string): Promise<Home> {
  const file = findProjectFile(path);
  const text = new ProjectText(readText(file));
  const settings = readSettings(text);
  // A script may declare the streams that the section names.
  const flink = { ...settings.flink, streams: [] };
  return { file: file.name, flink: await readFlinkSection(text, dirname(file.path), { ...settings, flink }) };
}
