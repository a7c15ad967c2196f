// The first `size` numbers of an array, in rising order.

/** Where the number is, or would go. */
export function placeOf(numbers: Float64Array, size: number, sought: number): number {
  let low = 0;
  let high = size;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (numbers[middle] < sought) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Gives the array, or a longer one if it was full, of at most `longest` numbers. */
export function inserted(
  numbers: Float64Array,
  size: number,
  place: number,
  value: number,
  longest: number,
): Float64Array {
  let room = numbers;
  if (size === numbers.length) (room = new Float64Array(Math.min(longest, Math.max(4, 2 * size)))).set(numbers);
  room.copyWithin(place + 1, place, size);
  room[place] = value;
  return room;
}
