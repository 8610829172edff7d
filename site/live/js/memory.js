// WebAssembly's memory, read and written at the places that Python has named.

const PAGE_BYTES = 65536;
const READERS = {
  b1: (view, address) => view.getUint8(address),
  u1: (view, address) => view.getUint8(address),
  u2: (view, address) => view.getUint16(address, true),
  i4: (view, address) => view.getInt32(address, true),
  i8: (view, address) => Number(view.getBigInt64(address, true)),
  f4: (view, address) => view.getFloat32(address, true),
  f8: (view, address) => view.getFloat64(address, true),
};
const WRITERS = {
  i8: (view, address, value) => view.setBigInt64(address, BigInt(value), true),
  f8: (view, address, value) => view.setFloat64(address, value, true),
};

export function bytesOf(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}

export class Memory {
  constructor(size) {
    this.linear = new WebAssembly.Memory({ initial: Math.ceil(size / PAGE_BYTES) });
  }

  /** Make room up to `end`, and set all from `start` to 0. */
  clear(start, end) {
    const missing = end - this.linear.buffer.byteLength;
    if (missing > 0) this.linear.grow(Math.ceil(missing / PAGE_BYTES));
    this.view = new DataView(this.linear.buffer);
    this.bytes = new Uint8Array(this.linear.buffer);
    this.bytes.fill(0, start, end);
  }

  fill(address, base64, repeats = 1) {
    const pattern = bytesOf(base64);
    for (let repeat = 0; repeat < repeats; repeat++) {
      this.bytes.set(pattern, address + repeat * pattern.length);
    }
  }

  read([address, type]) {
    return READERS[type](this.view, address);
  }

  write([address, type], value) {
    WRITERS[type](this.view, address, value);
  }

  /** Some fields of a table's rows, from `first` up to `end`, as an array for each field. */
  columns([address, rows, rowSize, fields], names, first = 0, end = rows) {
    const column = (name) => {
      const [offset, type] = fields[name];
      const read = (_, row) => READERS[type](this.view, address + (first + row) * rowSize + offset);
      return new Float64Array(end - first).map(read);
    };
    return Object.fromEntries(names.map((name) => [name, column(name)]));
  }
}
