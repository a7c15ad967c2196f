// The size of a run, and the options that set it.

export const DAYS = 69;

/**
 * The full size. `density` scales the vehicles that arrive each second. `segments` is how much of each expressway they
 * use: thin traffic is only congested, and so only pays tolls, on a short road.
 */
export const FULL = { expressways: 1, minutes: 180, density: 1, segments: 100, seed: 1 };

const VEHICLES_A_MINUTE = 150_000 / 180;

/** How many vehicles have begun their first trip after so many seconds. Their ids count from 0. */
export const vehicleCount = ({ expressways, density, minutes }, seconds = 60 * minutes) =>
  Math.ceil((VEHICLES_A_MINUTE * expressways * density * seconds) / 60);

const isWhole = (least, most) => (value) => Number.isInteger(value) && value >= least && value <= most;
const CHECKS = {
  expressways: [isWhole(1, 1000), 'a whole number from 1 to 1000'],
  minutes: [isWhole(1, 1440), 'a whole number from 1 to 1440'],
  density: [(value) => value > 0 && value <= 10, 'above 0 and at most 10'],
  segments: [isWhole(2, 100), 'a whole number from 2 to 100'],
  seed: [isWhole(0, 2 ** 30), 'a whole number from 0 to 2^30'],
};

/** For `parseArgs`. */
export const SHAPE_OPTIONS = Object.fromEntries(Object.keys(FULL).map((name) => [name, { type: 'string' }]));

export function readShape(values, defaults = {}) {
  const shape = { ...FULL, ...defaults };
  for (const [name, [isValid, remedy]] of Object.entries(CHECKS)) {
    shape[name] = Number(values[name] ?? shape[name]);
    if (!isValid(shape[name])) throw new Error(`--${name} must be ${remedy}.`);
  }
  return shape;
}

export function describeShape(shape) {
  const unusual = ['density', 'segments', 'seed'].filter((name) => shape[name] !== FULL[name]);
  const details = unusual.map((name) => `${name} ${shape[name]}`);
  return [`L = ${shape.expressways}`, `${shape.minutes} minutes`, ...details].join(', ');
}
