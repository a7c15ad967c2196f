// A plan repeats the call that makes an array for each element that it takes, so such a function keeps its last result.

type Call<Result> = (first: string, second: string, third: string) => Result;

/** For a function of up to three strings. */
export function keepingLast<Apply extends Call<unknown>>(apply: Apply): Apply {
  let a: string | undefined, b: string | undefined, c: string | undefined, result: unknown;
  const remembering: Call<unknown> = (first, second, third) => {
    if (first === a && second === b && third === c) return result;
    result = apply(first, second, third);
    a = first;
    b = second;
    c = third;
    return result;
  };
  return remembering as Apply;
}
