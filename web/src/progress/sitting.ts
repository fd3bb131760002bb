/** One go at one title: how long it has really played or been read. */
export class Sitting {
  // Not crypto.randomUUID, which a page served over plain HTTP does not have.
  readonly #id = [4, 2, 2, 2, 6]
    .map((bytes) =>
      Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) =>
        byte.toString(16).padStart(2, '0'),
      ).join(''),
    )
    .join('-')
  #seconds = 0

  add(seconds: number) {
    this.#seconds += seconds
  }

  get report() {
    return { id: this.#id, played_seconds: Math.round(this.#seconds * 100) / 100 }
  }
}
