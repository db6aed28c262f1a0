const EMPTY = Buffer.alloc(0);

/** Pieces copied into one buffer as they come. A list of them would cost some 200 bytes for each, however short. */
export class GatheredBytes {
  length = 0;
  private buffer: Buffer = EMPTY;

  get bytes(): Buffer {
    return this.length === this.buffer.length ? this.buffer : this.buffer.subarray(0, this.length);
  }

  add(piece: Buffer): void {
    const length = this.length + piece.length;
    if (this.length === 0) this.buffer = piece;
    else {
      if (length > this.buffer.length) this.buffer = Buffer.concat([this.bytes], 2 * length);
      piece.copy(this.buffer, this.length);
    }
    this.length = length;
  }
}
