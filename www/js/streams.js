// Sorts the bytes of wasm code into streams of one kind each, which compress better than their mix.
//
// Both directions take the same walk, so the result is exact for any bytes: an instruction that
// is misread costs only a little size.

/** The first and last of a run of opcodes, and the stream of each number that follows them. */
const IMMEDIATES = [
  [0x02, 0x04, 0], // block, loop, if
  [0x0c, 0x0e, 1], // branches
  [0x10, 0x10, 0], // call
  [0x20, 0x22, 2], // locals
  [0x23, 0x24, 0], // globals
  [0x28, 0x3e, 0, 3], // loads and stores: alignment, offset
  [0x41, 0x42, 4], // integer constants
];
const STREAMS = 5;
/** The packed form starts with the length of each stream, and ends with what follows the code. */
const HEADER = 4 * STREAMS;

const streamsAfter = Array.from({ length: 256 }, (_, opcode) => {
  return IMMEDIATES.find(([first, last]) => first <= opcode && opcode <= last)?.slice(2) ?? [];
});

/**
 * @param {number} length
 * @param {(at: number, stream: number) => number} move Moves one byte, and gives it.
 */
function walk(length, move) {
  for (let at = 0; at < length; ) {
    for (const stream of streamsAfter[move(at++, 0)]) {
      while (at < length && move(at++, stream) > 0x7f);
    }
  }
}

/**
 * @param {Uint8Array} wasm
 * @param {number} codeEnd
 */
export function split(wasm, codeEnd) {
  const streams = Array.from({ length: STREAMS }, () => /** @type {number[]} */ ([]));
  walk(codeEnd, (at, stream) => {
    streams[stream].push(wasm[at]);
    return wasm[at];
  });
  const packed = new Uint8Array(HEADER + wasm.length);
  packed.set(wasm, HEADER);
  let start = HEADER;
  for (const [index, stream] of streams.entries()) {
    new DataView(packed.buffer).setUint32(4 * index, stream.length);
    packed.set(stream, start);
    start += stream.length;
  }
  return packed;
}

/** @param {ArrayBuffer} buffer */
export function join(buffer) {
  const packed = new Uint8Array(buffer, HEADER);
  const wasm = packed.slice();
  const next = new Uint32Array(STREAMS);
  let codeEnd = 0;
  for (let index = 0; index < STREAMS; index++) {
    next[index] = codeEnd;
    codeEnd += new DataView(buffer).getUint32(4 * index);
  }
  walk(codeEnd, (at, stream) => {
    wasm[at] = packed[next[stream]++];
    return wasm[at];
  });
  return wasm;
}
