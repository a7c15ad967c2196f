import { describe, expect, test } from 'vitest';
import { readTessla } from '../../../src/monitors/tessla/index.js';
import { compile, refusal, verdicts } from './run.js';

const X = 'in x: Events[Int]\n';

describe('constants', () => {
  test.each([
    ['2 + 3 * 4 - 10 / 3 % 2', '13'],
    ['1 << 4 | 3 & 6 ^ 1', '19'],
    ['-7 / 2 == -3 && -7 % 2 == -1 && !(~5 != -6)', 'true'],
    ['0xfF + ١٢', '267'],
    ['9007199254740993 * 3', '27021597764222979'],
    ['-.1.5 *. 2.0 +. 1e1', '7.0'],
    ['floatToInt(pow(2.0, 10.0) /. intToFloat(3))', '341'],
    ['"a${1 + 1}\\$${"b${true}"}"', 'a2$btrue'],
    ['f"${7}%03d|${1.25}%.1f|${"a"}%-3s|%%"', '007|1.3|a  |%'],
    ['{b = 1, a: (true, ())}', '{a = (true, ()), b = 1}'],
    ['(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)', '(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)'],
    ['{ def a = b + 1; def b = 1; a }', '2'],
    ['({a}, {a,}, ${a}) where { def a = 3 }', '(3, {a = 3}, {a = 3})'],
    ['a * a where { def a = 3 }', '9'],
    ['((a: Int) => (b: Int) => a - b)(5)(3)', '2'],
    ['if 1 > 0 || 1 / 0 > 0 then 1 else 1 / 0', '1'],
    ['getSomeOrElse(None, 4)', '4'],
    ['Some(Some(None[Int]))', 'Some(Some(None))'],
    ['OptionUtils.map2(Some(1), Some(2), Operators.sub)', 'Some(-1)'],
    ['OptionUtils.toSet(Some(1))', 'Set(1)'],
    ['List.find(List.append(List.append(List.append(List.empty, 5), 6), 6), 6)', '1'],
    ['List.find(List.append(List.append(List.empty, 5), 6), 7)', '-1'],
    ['Map.map(Map.inc(Map.empty, "k"), (k: String, n: Int) => (n, k))', 'Map(1 -> k)'],
    ['Math.max(1, 2) + __root__.min(3, 4)', '5'],
    ['1 +\n 2\n * 3', '7'],
  ])('%s', (expression, value) => expect(verdicts(`out ${expression} as v`)).toBe(`0: v = ${value}`));
});

describe('specifications', () => {
  test.each([
    ['an output is named as it is written', 'out x  + 1', '1: x  + 1 = 4; 2: x  + 1 = 6'],
    ['out * leaves out values', 'def c = 1\ndef y = x + c\nout *\nout y', '1: x = 3; 1: y = 4; 2: x = 5; 2: y = 6'],
    ['@name and @raw', '@name("a ${1}") out x\n@raw\nout "<$x>"', '1: a 1 = 3; <3>; 2: a 1 = 5; <5>'],
    ['a record of streams', 'out {a = x, b = 1} as r', '0: r.b = 1; 1: r.a = 3; 2: r.a = 5'],
    ['if without else', 'out if x > 3 then x * 2 as y', '2: y = 10'],
    ['a fault in a branch that is not taken', 'out if x == 3 then 0 else 10 / (x - 3) as y', '1: y = 0; 2: y = 5'],
    ['a member of a stream', 'out slift1(x, (n: Int) => {n, twice = 2 * n}).twice as y', '1: y = 6; 2: y = 10'],
    [
      'modules, imports and aliases',
      'module A { type N = Int\n module B { liftable def f(n: N) = n + k }\n def k = 1 }\nimport A.B\ndef y: Events[A.N] = f(x)\nout y',
      '1: y = 4; 2: y = 6',
    ],
    ['a module as a value', 'module A { def k = 7 }\ndef a = A\nout a.k', '0: a.k = 7'],
    ['a name of the library defined anew', 'def sum = 1\nout count(x) + sum as y', '0: y = 1; 1: y = 2; 2: y = 3'],
    ['named arguments', 'def f(a: Int, b: Events[Int]) = b - a\nout f(b = x, a = 1) as y', '1: y = 2; 2: y = 4'],
    [
      'externs',
      'liftable def plus(a: Int, b: Int): Int = extern("__add__")\ndef m[T](a: Events[T], b: Events[T]): Events[T] = extern("merge")\nout m(plus(x, 1), 0) as y',
      '0: y = 0; 1: y = 4; 2: y = 6',
    ],
    [
      'recursion at run time',
      'liftable def even(n: Int): Bool = n == 0 || odd(n - 1)\ndef odd(n: Int): Bool = n != 0 && even(n - 1)\nout even(x + x / 5) as y',
      '1: y = false; 2: y = true',
    ],
    [
      'a recursive function that takes a function',
      'def times[T](n: Int, f: (T) => T, a: T): T = if n == 0 then a else times(n - 1, f, f(a))\nout slift1(x, (n: Int) => times(n, (a: Int) => a + n, 0)) as y',
      '1: y = 9; 2: y = 25',
    ],
    [
      'a recursive function that gives a function',
      'def f(n: Int): (Int) => Int = (m: Int) => if m == 0 then n else f(n + 2)(m - 1)\nout slift1(x, f(0)) as y',
      '1: y = 6; 2: y = 10',
    ],
    [
      'a function that is chosen at run time',
      'out slift1(x, (n: Int) => (if n > 3 then min else max)(n, 4)) as y',
      '1: y = 4; 2: y = 4',
    ],
    [
      'a fold whose function reads an event',
      'def l = List.append(List.append(List.empty[Int], 1), 2)\nout lift(x, prev(x), (a: Option[Int], b: Option[Int]) => Some(List.fold(l, 0, (s: Int, e: Int) => s + e * getSomeOrElse(b, getSome(a) * 10)))) as y',
      '1: y = 90; 2: y = 9',
    ],
    [
      'static if on a constant that takes recursion',
      'def fac(n: Int): Int = if n < 2 then 1 else n * fac(n - 1)\nout static if fac(4) == 24 then x else 0 as y',
      '1: y = 3; 2: y = 5',
    ],
    [
      'a long static recursion',
      'def up(s: Events[Int], n: Int): Events[Int] = static if n == 0 then s else up(s, n - 1) + 1\nout up(x, 400) as y',
      '1: y = 403; 2: y = 405',
    ],
    [
      'an endless recursion that is never reached',
      'def f(n: Int): Int = if n < 9 then n else f(10)\nout slift1(x, f) as y',
      '1: y = 3; 2: y = 5',
    ],
    ['a lazy argument', 'def f(a: lazy Int, b: expand Int) = 1\nout f(1 / 0, 1 / 0) as y', '0: y = 1'],
  ])('%s', (_, text, expected) => expect(verdicts(X + text, '1: x = 3; 2: x = 5')).toBe(expected));

  test('a strict argument is worked out even if it is not used', () => {
    expect(refusal('def f(a: strict Int) = 1\nout f(1 / 0)')).toMatch(/^2:9: .*division by zero/);
  });

  test('a fault within the library is reported at the call', () => {
    const text = `${X}out List.head(List.tail(fold(x, List.empty[Int], List.append)))`;
    expect(refusal(text)).toMatch(/^2:15: .*empty list/);
  });

  test('lengths of time count the base time, with a warning where they are rounded', () => {
    expect(verdicts('out 2min + 3 s + 500ms as t', '', { unit: 1e8 })).toBe('0: t = 1235');
    const { warnings } = readTessla({ name: 'm', text: 'out 10ms' }, { unit: 3e6 });
    expect(warnings).toMatchObject([{ message: '10ms is rounded down to 3 times the base time, 3ms' }]);
    expect(refusal('out 1us', { unit: 1e6 })).toBe('1:5: 1us is shorter than the base time, 1ms');
  });

  test('a file is included once, and never in itself', () => {
    const files: Record<string, string> = {
      'a.tessla': 'include "b"\ndef a = b',
      'b.tessla': 'def b = 2',
      'c.tessla': 'include "c"',
    };
    const include = (name: string) => ({ name, text: files[name] });
    expect(verdicts('include "a"\ninclude "b.tessla"\nout a + b', '', { include })).toBe('0: a + b = 4');
    expect(refusal('include "c"', { include })).toBe('c.tessla:1:9: c.tessla includes itself');
  });
});

describe('refusals', () => {
  test.each([
    ['out cuont(x)', '2:5: unknown name cuont Did you mean count?'],
    ['out Set_size(x)', '2:5: unknown name Set_size Did you mean Set.size?'],
    ['out List.szie(x)', '2:10: the module List has no member szie Did you mean size?'],
    ['in y: Event[Int]', '2:7: unknown type Event Did you mean Events?'],
    ['in y: Int', '2:7: an input is a stream, and Int is not Write Events[Int].'],
    ['in y: Events[Events[Int]]', '2:7: there is no Events[Events[Int]]'],
    ['in y: Events[CTFObject]', '2:14: CTFObject is not supported'],
    ['out x + 1.0', '2:9: + needs Int, but this is Float The operator for floats is +.'],
    ['out if x then 1 else 2', '2:8: if needs Bool, but this is Events[Int]'],
    ['def f(n: Int) = n\nout f(x)', '3:7: f needs Int for n, but this is Events[Int] It must be a constant'],
    ['out last(x)', '2:5: last takes 2 arguments, but has 1'],
    ['out last(x, triger = x)', '2:13: last has no parameter triger It has: stream, trigger. Did you mean trigger?'],
    ['out last(x, stream = x)', '2:13: stream is given twice'],
    ['out nil', '2:5: the type argument T of nil cannot be inferred'],
    ['out (1, 2)._3', '2:12: (Int, Int) has no member _3'],
    ['out count', '2:5: a function cannot be an output'],
    ['out min == max', '2:9: equal does not work on'],
    ['def x = 1', '1:4: x is defined twice'],
    ['def y: Events[Int] = z + x\ndef z: Events[Int] = y\nout x', '2:5: y depends on its own present value'],
    ['def y: Events[Int] = y\nout x', '2:5: y is defined by itself'],
    ['def y = last(y, x)', '2:5: y is recursive, so it needs a type'],
    ['def y: Events[Int] = z + x\ndef z = prev(y)\nout y', '2:5: y depends on its own present value, through z'],
    ['def y: Events[Int] = count(y)\nout y', '2:5: y depends on its own present value'],
    ['def n: Int = n + 1\nout n', '2:5: n is defined by itself'],
    ['type T = Option[T]', '2:6: the type T is defined by itself'],
    ['out 5s', '2:5: 5s needs a base time'],
    ['out 5sec', '2:6: unknown unit of time sec'],
    ['out "a\\q"', '2:7: unknown escape \\q'],
    ['out "a', '2:5: this string is not closed'],
    ['out "${x +}"', '2:11: expected an expression'],
    ['out f"$x%f"', '2:8: %f needs Float, but this is Events[Int]'],
    ['@rwa out x', '2:1: unknown annotation @rwa Did you mean @raw?'],
    ['def f: Int = extern("mine")\nout f', '2:14: there is no extern mine'],
    ['def f(s: String): Int = extern("negate")', '2:7: Operators.negate needs Int for arg, but this is String'],
    ['include "a"', '2:9: no file can be included here'],
    ['// note', '2:1: a comment starts with # or --'],
    ['print x', '2:1: print is not part of TeSSLa 1.2 Write @raw out.'],
    ['out x x', '2:7: expected the end of the line, but found x'],
  ])('%s', (text, start) => expect(refusal(X + text).slice(0, start.length)).toBe(start));

  const doubling = (first: string, next: (before: string) => string) =>
    `def a0 = ${first}\n${Array.from({ length: 60 }, (_, n) => `def a${n + 1} = ${next(`a${n}`)}\n`).join('')}out a60`;

  test.each([
    ['calls', 'def f(s: Events[Int]): Events[Int] = f(s + 1)\nout f(x)'],
    ['calls behind last', 'def f(s: Events[Int]): Events[Int] = last(f(s), s)\nout f(x)'],
    ['calls that branch', 'def f(s: Events[Int]): Events[Int] = f(s) + f(s)\nout f(x)'],
    ['type arguments', 'def f[T](a: T): Int = f((a, a))\nout f(1)'],
    ['types', doubling('1', (a) => `(${a}, ${a})`)],
    ['brackets', `out ${'('.repeat(5000)}`],
    ['a tail call', 'def f(n: Int): Int = f(n + 1)\nout f(0)'],
    ['recursion at run time', 'def f(n: Int): Int = f(n + 1) + 1\nout f(0)'],
  ])('endless %s are an error with a position', (_, text) => {
    expect(refusal(X + text)).toMatch(/^\d+:\d+: .*(too deep|too large|nested (more|deeper))/);
  });

  test('a value that is used twice is worked out once', () => {
    const body = doubling('n', (a) => `if n > 0 then ${a} + ${a} else ${a} - 1`).replace('out a60', 'a60');
    expect(verdicts(`${X}liftable def f(n: Int) = {\n${body}\n}\nout f(x) as y`, '1: x = 1; 2: x = 0')).toBe(
      `1: y = ${2n ** 60n}; 2: y = -60`,
    );
  });
});

describe('the equations', () => {
  const names = (text: string) => compile(X + text).streams.map(({ name }) => name);

  test('a count is one equation, which makes no option', () => {
    expect(names('out count(x) as n')).toEqual(['x', 'n']);
    expect(JSON.stringify(compile(`${X}out count(x)`))).not.toContain('option');
  });

  test('equal streams are one, recursive or not', () => {
    expect(names('def a = count(x)\ndef b = count(x)\ndef c = sum(x)\nout *')).toEqual(['x', 'a', 'c']);
  });

  test('a constant table is built once, even if a recursive function reads it', () => {
    const text = `def squares(n: Int): Map[Int, Int] = if n < 0 then Map.empty else Map.add(squares(n - 1), n, n * n)
      def table = squares(9)
      liftable def total(n: Int): Int = if n < 0 then 0 else Map.get(table, n) + total(n - 1)
      out total(x) as y`;
    expect(verdicts(X + text, '1: x = 3')).toBe('1: y = 14');
    const builders = compile(X + text).streams.filter((stream) => JSON.stringify(stream).includes('"Map.add"'));
    expect(builders).toMatchObject([{ isHelper: true, cases: [{ when: { name: 'equal' } }] }]);
  });

  test('a stream with no events leaves no equation', () => {
    expect(names('out merge(on(x, time(nil[Unit])), x) as y')).toEqual(['x', 'y']);
  });

  test('what no output needs is left out', () => {
    expect(names('def unused = count(x)\nout x')).toEqual(['x']);
  });
});

test('a call of itself that a function ends with takes no stack', () => {
  const total = 'liftable def f(n: Int, sum: Int): Int = if n == 0 then sum else { def m = n - 1; f(m, sum + m + m) }';
  expect(verdicts(`${X}${total}\nout f(x, 0) as y`, '1: x = 500000')).toBe('1: y = 249999500000');
  const swap = 'liftable def f(n: Int, a: Int, b: Int): Int = if n > 0 then f(n - 1, b, a) else a * 10 + b';
  expect(verdicts(`${X}${swap}\nout f(x, 1, 2) as y`, '1: x = 100001; 2: x = 2')).toBe('1: y = 21; 2: y = 12');
  const chain = `def f(n: Int, g: (Int) => Int): Int = if n == 0 then g(0) else f(n - 1, (k: Int) => g(k) * 10 + n)
    out slift1(x, (n: Int) => f(n, (k: Int) => k)) as y`;
  expect(verdicts(X + chain, '1: x = 4')).toBe('1: y = 4321');
});
