// Hosts the kernels: gives them their memory, and passes on requests (see _layout/player.py).

const WASM_PAGE = 65536;
const CACHE_LINE = 64;

/** @param {string} text gzip, in base64 */
async function unpack(text) {
  const packed = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * @param {Uint8Array} bytes every first byte of a stride, then every second, and so on
 * @param {number} stride
 */
function unshuffle(bytes, stride) {
  const count = bytes.length / stride;
  return bytes.map((_, i) => bytes[(i % stride) * count + Math.floor(i / stride)]);
}

/** @type {Map<string, Promise<WebAssembly.Module>>} The players on a page compile theirs once. */
const modules = new Map();

class Simulation {
  /**
   * @param {Manifest} manifest
   * @param {string} kernels
   * @param {string} memory
   */
  static async load(manifest, kernels, memory) {
    const module = modules.get(kernels) ?? unpack(kernels).then(WebAssembly.compile);
    modules.set(kernels, module);
    const { exports } = await WebAssembly.instantiate(await module);
    const block = unshuffle(await unpack(memory), manifest.stride);
    return new Simulation(manifest.interface, exports, block);
  }

  /**
   * @param {Manifest["interface"]} layout
   * @param {Record<string, any>} exports
   * @param {Uint8Array} block
   */
  constructor(layout, exports, block) {
    this.layout = layout;
    this.exports = exports;
    this.block = block;
    /** @type {WebAssembly.Memory} */
    this.memory = exports.memory;
    this.base = Math.ceil(exports.__heap_base.value / CACHE_LINE) * CACHE_LINE;
    this.reset();
  }

  reset() {
    this.reserve(this.base + this.block.length);
    new Uint8Array(this.memory.buffer, this.base).fill(0).set(this.block);
    for (const [name, offset] of Object.entries(this.layout.code)) {
      this.long(offset)[0] = BigInt(this.exports[`pliant_${name}_code`]());
    }
    this.ask("start");
  }

  /** @param {number} offset */
  long(offset) {
    return new BigInt64Array(this.memory.buffer, this.base + offset, 1);
  }

  /** @param {number} end */
  reserve(end) {
    this.memory.grow(Math.max(Math.ceil((end - this.memory.buffer.byteLength) / WASM_PAGE), 0));
  }

  /**
   * @param {string} command
   * @param {...number} numbers
   * @returns {number[]} the answer
   */
  ask(command, ...numbers) {
    const { layout } = this;
    const request = () => new Float64Array(this.memory.buffer, this.base + layout.request, 8);
    request().set([layout.commands.indexOf(command), ...numbers]);
    for (;;) {
      this.long(layout.end)[0] = BigInt(this.memory.buffer.byteLength);
      const status = Number(this.exports.pliant_play(BigInt(this.base)));
      if (status === layout.done) return [...request().subarray(1)];
      if (status === layout.needsMemory) this.reserve(Number(this.long(layout.wantedEnd)[0]));
      else if (status === layout.crowded) throw new Error("Too many things are in one place.");
      else if (status !== layout.again) throw new Error("The motion is no longer finite.");
    }
  }

  /**
   * It shares the kernels' memory, so it holds until the next request.
   * @param {number} width
   * @param {number} height
   */
  picture(width, height) {
    const [address] = this.ask("draw", width, height);
    const pixels = new Uint8ClampedArray(this.memory.buffer, address, 4 * width * height);
    return new ImageData(pixels, width, height);
  }

  positions() {
    const [address, count] = this.ask("positions");
    return new Float64Array(this.memory.buffer, address, 2 * count).slice();
  }
}
