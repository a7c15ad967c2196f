// A parser's place in a text, for a language whose tokens depend on where they stand.

export class TextCursor {
  /** `space` is what may stand between tokens. It is sticky, as all patterns here are. */
  constructor(
    protected readonly text: string,
    private readonly space: RegExp,
    protected at = 0,
  ) {}

  /** Moves past the pattern, if it comes next. */
  protected match(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text);
    if (match) this.at = pattern.lastIndex;
    return match ?? undefined;
  }

  /** The same, after any space. */
  protected take(pattern: RegExp): RegExpExecArray | undefined {
    this.match(this.space);
    return this.match(pattern);
  }
}
