// Turns the mouse, pens and fingers into requests.

/** CSS pixels within which a press finds something. */
const REACH = { mouse: 12, finger: 28 };
const TRAIL_MILLISECONDS = 250;

class Pointers {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Simulation} simulation
   * @param {Manifest} manifest
   * @param {() => void} changed
   */
  constructor(canvas, simulation, manifest, changed) {
    this.canvas = canvas;
    this.simulation = simulation;
    this.manifest = manifest;
    this.isKnife = false;
    /** @type {(number | undefined)[]} The id of the pointer that has each of the kernels' hands. */
    this.hands = Array(manifest.interface.pointers).fill(undefined);
    /** @type {Map<number, number[]>} Where each knife last was. */
    this.knives = new Map();
    /** @type {{ends: number[], time: number}[]} */
    this.trail = [];
    for (const [type, act] of Object.entries({
      pointerdown: this.press,
      pointermove: this.move,
      pointerup: this.release,
      pointercancel: this.release,
    })) {
      canvas.addEventListener(type, (event) => {
        act.call(this, /** @type {PointerEvent} */ (event));
        changed();
      });
    }
    // A finger that has nothing to do here scrolls the page.
    const isBusy = () => manifest.follows || this.isHolding || this.knives.size > 0;
    const claim = (/** @type {Event} */ event) => isBusy() && event.preventDefault();
    canvas.addEventListener("touchstart", claim, { passive: false });
    canvas.addEventListener("contextmenu", (event) => manifest.canCut && event.preventDefault());
  }

  get isHolding() {
    return this.hands.some((id) => id !== undefined);
  }

  get cursor() {
    return this.isHolding ? "grabbing" : this.isKnife || this.knives.size ? "crosshair" : "grab";
  }

  forget() {
    this.hands.fill(undefined);
    this.knives.clear();
  }

  /** @param {PointerEvent} event */
  place(event) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return [
      ((event.clientX - left) * this.canvas.width) / width,
      ((event.clientY - top) * this.canvas.height) / height,
    ];
  }

  /** @param {PointerEvent} event */
  press(event) {
    const hand = this.hands.indexOf(undefined);
    if (this.manifest.canCut && (this.isKnife || event.button === 2)) {
      this.knives.set(event.pointerId, this.place(event));
    } else if (event.button === 0 && hand >= 0) {
      const reach = event.pointerType === "touch" ? REACH.finger : REACH.mouse;
      const density = this.canvas.width / this.canvas.clientWidth;
      const [holds] = this.simulation.ask("press", hand, ...this.place(event), reach * density);
      if (holds) this.hands[hand] = event.pointerId;
    }
    this.canvas.focus({ preventScroll: true });
    if (event.isTrusted) this.canvas.setPointerCapture(event.pointerId);
    this.move(event);
  }

  /** @param {PointerEvent} event */
  move(event) {
    const place = this.place(event);
    const hand = this.hands.indexOf(event.pointerId);
    const last = this.knives.get(event.pointerId);
    if (last) {
      this.simulation.ask("cut", ...last, ...place);
      this.trail.push({ ends: [...last, ...place], time: performance.now() });
      this.knives.set(event.pointerId, place);
      return;
    }
    if (hand >= 0) this.simulation.ask("move", hand, ...place);
    if (this.manifest.follows) this.simulation.ask("beckon", ...place);
  }

  /** @param {PointerEvent} event */
  release(event) {
    const hand = this.hands.indexOf(event.pointerId);
    if (hand >= 0) {
      this.simulation.ask("release", hand);
      this.hands[hand] = undefined;
    }
    this.knives.delete(event.pointerId);
  }

  /** @param {CanvasRenderingContext2D} context */
  drawTrail(context) {
    const now = performance.now();
    this.trail = this.trail.filter(({ time }) => now - time < TRAIL_MILLISECONDS);
    context.strokeStyle = "#ff7066";
    context.lineCap = "round";
    for (const { ends, time } of this.trail) {
      const density = this.canvas.width / this.canvas.clientWidth;
      context.lineWidth = 4 * density * (1 - (now - time) / TRAIL_MILLISECONDS);
      context.stroke(new Path2D(`M${ends.join(" ")}`));
    }
  }
}
