// Lays a graph out in layers, from left to right. A link that skips a layer passes through a lane there, which the other
// links from its node share, so no link runs behind a node.

export interface Link {
  readonly from: string;
  readonly to: string;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Layout {
  readonly width: number;
  readonly height: number;
  /** The top left corner of each node, layer by layer and from the top. */
  readonly places: ReadonlyMap<string, Point>;
  /** For each link, in their order: where it starts, enters and leaves each lane, and ends. */
  readonly routes: readonly (readonly Point[])[];
}

export interface Measures {
  readonly width: number;
  readonly height: number;
  readonly across: number;
  readonly down: number;
}

/** A node, or a lane if it has no id. */
interface Slot {
  readonly id?: string;
  readonly before: Slot[];
  readonly after: Slot[];
  layer: number;
  /** Of its middle. */
  y: number;
}

const SWEEPS = 6;
const LEAST_TALLEST = 10;

function connect(from: Slot, to: Slot): void {
  if (from.after.includes(to)) return;
  from.after.push(to);
  to.before.push(from);
}

/** Each node comes after those that it reads. One that nothing reads moves on from a layer that is full. */
function layersOf(ids: readonly string[], links: readonly Link[]): Map<string, number> {
  const layers = new Map(ids.map((id) => [id, 0]));
  const layerOf = (id: string): number => layers.get(id) ?? 0;
  // A service has no cycle, but two polls could seem to, so the rounds are counted.
  for (let round = 0, isSettled = false; !isSettled && round < ids.length; round++) {
    isSettled = true;
    for (const { from, to } of links) {
      if (layerOf(to) > layerOf(from)) continue;
      layers.set(to, layerOf(from) + 1);
      isSettled = false;
    }
  }
  const readers = new Map<string, number>();
  for (const { from } of links) readers.set(from, (readers.get(from) ?? 0) + 1);
  // Those with the fewest siblings stay, since the many can share one lane. One with two inputs would need two lanes.
  const siblings = new Map<string, number>();
  for (const { from, to } of links) siblings.set(to, siblings.has(to) ? 0 : (readers.get(from) ?? 0));
  const ends = ids.filter((id) => !readers.has(id)).sort((a, b) => (siblings.get(a) ?? 0) - (siblings.get(b) ?? 0));
  const tallest = Math.max(LEAST_TALLEST, Math.ceil(2.5 * Math.sqrt(ids.length)));
  const sizes = new Map<number, number>();
  const sizeOf = (layer: number): number => sizes.get(layer) ?? 0;
  for (const id of [...readers.keys(), ...ends]) {
    while (!readers.has(id) && sizeOf(layerOf(id)) >= tallest) layers.set(id, layerOf(id) + 1);
    sizes.set(layerOf(id), sizeOf(layerOf(id)) + 1);
  }
  return layers;
}

/** Puts the slots, in their order, as near to where they want to be as their spacing allows. */
function pack(column: readonly Slot[], wanted: readonly number[], spacing: (above: Slot, below: Slot) => number): void {
  const offsets = [0];
  for (let at = 1; at < column.length; at++) offsets.push(offsets[at - 1] + spacing(column[at - 1], column[at]));
  // Neighbours that would overlap become one block, which goes to the mean of their wishes.
  const blocks: { sum: number; size: number }[] = [];
  for (const [at, y] of wanted.entries()) {
    const block = { sum: y - offsets[at], size: 1 };
    for (let last = blocks.at(-1); last && last.sum / last.size > block.sum / block.size; last = blocks.at(-1)) {
      block.sum += last.sum;
      block.size += last.size;
      blocks.pop();
    }
    blocks.push(block);
  }
  let at = 0;
  for (const { sum, size } of blocks)
    for (const end = at + size; at < end; at++) column[at].y = sum / size + offsets[at];
}

/** Sweeps to and fro, drawing each slot to the mean of its neighbours, which also undoes most crossings. */
function arrange(columns: Slot[][], spacing: (above: Slot, below: Slot) => number): void {
  function settle(column: Slot[], side: 'before' | 'after'): void {
    const wishOf = ({ [side]: others, y }: Slot): number =>
      others.length > 0 ? others.reduce((sum, other) => sum + other.y, 0) / others.length : y;
    const wishes = column.map((slot) => ({ slot, y: wishOf(slot) })).sort((a, b) => a.y - b.y || a.slot.y - b.slot.y);
    for (const [at, { slot }] of wishes.entries()) column[at] = slot;
    pack(
      column,
      wishes.map(({ y }) => y),
      spacing,
    );
  }
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const column of columns) settle(column, 'before');
    for (const column of columns.toReversed()) settle(column, 'after');
  }
  for (const column of columns) settle(column, 'before');
}

export function layOut(
  ids: readonly string[],
  links: readonly Link[],
  { width, height, across, down }: Measures,
): Layout {
  const layers = layersOf(ids, links);
  const columns = Array.from({ length: Math.max(-1, ...layers.values()) + 1 }, (): Slot[] => []);
  function slotIn(layer: number, id?: string): Slot {
    const slot = { id, layer, before: [], after: [], y: 0 };
    columns[layer].push(slot);
    return slot;
  }
  const nodes = new Map(Array.from(layers, ([id, layer]) => [id, slotIn(layer, id)]));
  const lanes = new Map<Slot, Slot>();
  const paths = links.map(({ from, to }) => {
    const [start, end] = [nodes.get(from), nodes.get(to)] as [Slot, Slot];
    const path = [start];
    for (let last = start; last.layer + 1 < end.layer; path.push(last)) {
      const lane = lanes.get(last) ?? slotIn(last.layer + 1);
      lanes.set(last, lane);
      last = lane;
    }
    path.push(end);
    for (let at = 1; at < path.length; at++) connect(path[at - 1], path[at]);
    return path;
  });

  // A lane starts out amid its siblings. At their edge, each further layer would be a step lower.
  for (const [{ after }, lane] of lanes) {
    const column = columns[lane.layer];
    const siblings = column.filter((slot) => slot !== lane && after.includes(slot));
    if (siblings.length < 4) continue;
    column.splice(column.indexOf(lane), 1);
    column.splice(column.indexOf(siblings[siblings.length >> 1]), 0, lane);
  }

  const half = ({ id }: Slot): number => (id === undefined ? 0 : height / 2);
  arrange(columns, (above, below) => half(above) + down + half(below));
  const slots = columns.flat();
  const top = slots.reduce((least, slot) => Math.min(least, slot.y - half(slot)), Infinity);
  const left = ({ layer }: Slot): number => layer * (width + across);
  const sides = (slot: Slot): Point[] => [0, width].map((x) => ({ x: left(slot) + x, y: Math.round(slot.y - top) }));
  const corner = (slot: Slot): Point => ({ x: left(slot), y: Math.round(slot.y - top - height / 2) });
  return {
    width: Math.max(0, columns.length * (width + across) - across),
    height: Math.ceil(slots.reduce((most, slot) => Math.max(most, slot.y + half(slot) - top), 0)),
    places: new Map(slots.flatMap((slot) => (slot.id === undefined ? [] : [[slot.id, corner(slot)]]))),
    routes: paths.map((path) => path.flatMap(sides).slice(1, -1)),
  };
}

/** The nearest node in a direction, which is one step along one axis. */
export function neighbourOf({ places }: Layout, id: string, direction: Point): string | undefined {
  const from = places.get(id);
  let best: { id: string; distance: number } | undefined;
  for (const [other, { x, y }] of from ? places : []) {
    const [dx, dy] = [x - (from?.x ?? 0), y - (from?.y ?? 0)];
    const isThatWay = direction.x === 0 ? dx === 0 && dy * direction.y > 0 : dx * direction.x > 0;
    // The next layer comes first, however far up or down its nodes are.
    const distance = Math.abs(dx) * 1e6 + Math.abs(dy);
    if (isThatWay && distance < (best?.distance ?? Infinity)) best = { id: other, distance };
  }
  return best?.id;
}
