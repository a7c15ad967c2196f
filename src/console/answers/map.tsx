// Geometries on a map. Without tiles, a grid of coordinates and a scale say where they are.

import 'leaflet/dist/leaflet.css';
import L from 'leaflet';
import { render, type JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { prefixes } from '../shell/server.js';
import { colourOf, isDark } from '../shell/theme.js';
import { Button } from '../ui/controls.js';
import { formatCount, plural } from '../ui/format.js';
import { TermView } from '../ui/term.js';
import { captionsOf, keyOf, termOf } from '../ui/terms.js';
import { useSize } from '../ui/use-size.js';
import type { PictureProps } from './answers-pane.js';
import { drawGraticule } from './graticule.js';
import { featuresOf, MOST_FEATURES, type Feature } from './features.js';
import { pointsOf, type Point, type Shape } from './shapes.js';

const TILES = document.querySelector<HTMLMetaElement>('meta[name="tiles"]')?.content;
/** Milliseconds between drawings, each of which makes every shape anew. */
const PAUSE = 250;
const MOST_LABELS = 40;

const latLng = ([x, y]: Point): L.LatLngTuple => [y, x];

function layerOf(shape: Shape, color: string, rim: string): L.Path {
  if (shape.kind === 'line') return L.polyline(shape.points.map(latLng), { color, weight: 3 });
  if (shape.kind === 'point') {
    return L.circleMarker(latLng(shape.point), {
      radius: 6,
      color: rim,
      weight: 1.5,
      fillColor: color,
      fillOpacity: 1,
    });
  }
  return L.polygon(
    shape.rings.map((ring) => ring.map(latLng)),
    { color, weight: 1.5, fillOpacity: 0.18 },
  );
}

/** Leaflet would take a string for markup, so it is given elements. */
function cardOf({ row }: Feature, vars: readonly string[], onWhy?: () => void): HTMLElement {
  const card = document.createElement('div');
  render(
    <div class="map-card">
      <dl>
        {vars.map((name) => (
          <>
            <dt>{name}</dt>
            <dd>
              <TermView term={termOf(row, name)} />
            </dd>
          </>
        ))}
      </dl>
      {onWhy && <Button onClick={onWhy}>Why?</Button>}
    </div>,
    card,
  );
  return card;
}

/** Each is above the end of its shape, unless another is in the way. */
function labelsOf(map: L.Map, features: readonly Feature[], keys: readonly string[]): L.Tooltip[] {
  const captions = captionsOf(
    features.map(({ row }) => keys.map((name) => termOf(row, name))),
    prefixes.value,
  );
  const taken: L.Bounds[] = [];
  return features.flatMap(({ shapes: [shape] }, index) => {
    const points = pointsOf(shape).map(latLng);
    const place = shape.kind === 'polygon' ? L.latLngBounds(points).getCenter() : points[points.length - 1];
    const textContent = captions[index].slice(0, 40);
    const middle = map.latLngToContainerPoint(place);
    const half = L.point(4 * textContent.length, 8);
    const box = L.bounds(middle.subtract(half), middle.add(half));
    if (taken.some((other) => other.intersects(box))) return [];
    taken.push(box);
    const content = Object.assign(document.createElement('span'), { textContent });
    return [
      L.tooltip({ direction: 'top', permanent: true, className: 'map-label' }).setLatLng(place).setContent(content),
    ];
  });
}

function createMap(element: HTMLElement, isOnEarth: boolean): L.Map {
  const plane = { crs: L.CRS.Simple, minZoom: -20, maxZoom: 20 };
  const still = { zoomAnimation: false, fadeAnimation: false, attributionControl: false };
  const map = L.map(element, { preferCanvas: true, ...still, ...(isOnEarth ? { maxZoom: 19 } : plane) }).setView(
    [0, 0],
    1,
  );
  if (isOnEarth) L.control.scale({ imperial: false, position: 'topright' }).addTo(map);
  if (isOnEarth && TILES) {
    const host = /\/\/(?:\{s\}\.)?([\w.-]+)/.exec(TILES)?.[1];
    L.tileLayer(TILES, { maxZoom: 19 }).addTo(map);
    L.control.attribution({ prefix: `Tiles © ${host}` }).addTo(map);
  }
  return map;
}

/** `value`, but changing no more often than every PAUSE. */
function useUnhurried<Value>(value: Value): Value {
  const [shown, setShown] = useState(value);
  const changed = useRef(0);
  useLayoutEffect(() => {
    function show(): void {
      changed.current = performance.now();
      setShown(value);
    }
    const timer = window.setTimeout(show, changed.current + PAUSE - performance.now());
    return () => clearTimeout(timer);
  }, [value]);
  return shown;
}

export function AnswerMap({ snapshot: newest, onWhy }: PictureProps): JSX.Element {
  const area = useRef<HTMLDivElement>(null);
  const grid = useRef<HTMLCanvasElement>(null);
  const size = useSize(area);
  const snapshot = useUnhurried(newest);
  const { features, isCut, isOnEarth } = useMemo(() => featuresOf(snapshot), [snapshot.entries.at(-1)]);
  const [map, setMap] = useState<L.Map>();
  // It follows the shapes until the user takes over.
  const [isFollowing, setFollowing] = useState(true);
  const colours = useRef(new Map<string, number>()).current;
  const fitted = useRef<L.Map | null>(null);

  useLayoutEffect(() => {
    if (!area.current) return undefined;
    const made = createMap(area.current, isOnEarth);
    setMap(made);
    return () => void made.remove();
  }, [isOnEarth]);

  useEffect(() => {
    if (!map || size.width === 0) return undefined;
    map.invalidateSize();
    const draw = (): void =>
      void (grid.current && !(TILES && isOnEarth) && drawGraticule(grid.current, map, isOnEarth));
    draw();
    map.on('move zoom', draw);
    return () => void map.off('move zoom', draw);
  }, [map, size, isDark.value]);

  useEffect(() => {
    if (!map || size.width === 0) return undefined;
    const palette = Array.from({ length: 8 }, (_, index) => colourOf(`series-${index + 1}`));
    const rim = colourOf('surface');
    const { keys, geometries } = snapshot.roles;
    const vars = snapshot.vars.filter((name) => !geometries.includes(name));
    const bounds = L.latLngBounds([]);
    if (colours.size > 4 * MOST_FEATURES) colours.clear();
    const layers = features.flatMap((feature) => {
      const key = keyOf(feature.row, keys);
      if (!colours.has(key)) colours.set(key, colours.size % palette.length);
      return feature.shapes.map((shape) => {
        for (const point of pointsOf(shape)) bounds.extend(latLng(point));
        return layerOf(shape, palette[colours.get(key) ?? 0], rim).on('click', ({ latlng }) => {
          map.openPopup(cardOf(feature, vars, onWhy && (() => onWhy(feature))), latlng, {
            closeButton: false,
            maxWidth: 420,
          });
        });
      });
    });
    if (isFollowing && bounds.isValid() && (fitted.current !== map || !map.getBounds().contains(bounds))) {
      map.fitBounds(bounds, { padding: [48, 48], maxZoom: isOnEarth ? 16 : 8, animate: false });
      fitted.current = map;
    }
    const labels = features.length <= MOST_LABELS && keys.length > 0 ? labelsOf(map, features, keys) : [];
    // The newest rows come first, and belong on top.
    const group = L.layerGroup([...layers.toReversed(), ...labels]).addTo(map);
    return () => void group.remove();
  }, [map, features, size, isFollowing, isDark.value]);

  function follow(): void {
    fitted.current = null;
    setFollowing(true);
  }
  const takeOver = (): void => setFollowing(false);
  return (
    <div class="map">
      <canvas ref={grid} aria-hidden="true" />
      <div
        ref={area}
        role="application"
        aria-label={`Map of ${plural(features.length, 'row')}. The arrow keys pan, and + and - zoom.`}
        onPointerDownCapture={takeOver}
        onWheelCapture={takeOver}
        onKeyDownCapture={({ key }) => key === 'Tab' || takeOver()}
      />
      <div class="map-notes">
        {isCut && <span>Only {formatCount(MOST_FEATURES)} rows are drawn</span>}
        {features.length === 0 && <span>Nothing to draw at this instant</span>}
        {!isFollowing && <Button onClick={follow}>Fit to the answers</Button>}
      </div>
    </div>
  );
}
