// The <pliant-player> element, and the player that `pliant.players` promises for each.

/** A slow machine plays in slow motion, sooner than fall further and further behind. */
const LONGEST_FRAME = 0.05;
const MOST_PIXELS = 3840 * 2160;

/** @type {Record<string, string>} Those that a scene spells otherwise than in lower case. */
const KEY_NAMES = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  PageUp: "page up",
  PageDown: "page down",
  Enter: "return",
  " ": "space",
};

class Player {
  /**
   * @param {Manifest} manifest
   * @param {Simulation} simulation
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} notice
   */
  constructor(manifest, simulation, canvas, notice) {
    this.manifest = manifest;
    this.simulation = simulation;
    this.canvas = canvas;
    this.notice = notice;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.pointers = new Pointers(canvas, simulation, manifest, () => this.wake());
    this.panel = new Panel(manifest, this);
    /** @type {Map<number, number>} The sliders that have been moved, which a reset leaves so. */
    this.shares = new Map();
    /** @type {Set<Manifest["keys"][number]>} Those that drive a motor, and are down. */
    this.held = new Set();
    /** Paused by its reader, it runs while something is held, so that things can be posed. */
    this.canPose = false;
    this.isVisible = false;
    this.frame = 0;
    this.lastTime = NaN;
    this.playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    if (!this.playing) canvas.addEventListener("pointerdown", () => this.play(), { once: true });
    new IntersectionObserver((entries) => {
      this.isVisible = entries[entries.length - 1].isIntersecting;
      this.wake();
    }).observe(canvas);
    new ResizeObserver(() => this.draw()).observe(canvas);
    document.addEventListener("visibilitychange", () => this.wake());
    window.addEventListener("resize", () => this.wake()); // which a change of density is too
    this.showShares();
  }

  play() {
    this.playing = true;
    this.wake();
  }

  pause() {
    this.playing = this.canPose = false;
    this.wake();
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
    this.canPose = true;
  }

  /** @param {boolean} withSliders */
  restart(withSliders) {
    if (withSliders) this.shares.clear();
    this.reset();
  }

  readShares() {
    return this.manifest.sliders.map((_, number) => this.simulation.ask("share", number)[0]);
  }

  /**
   * Not in every frame, or the slider of a ball's velocity would follow the ball.
   * @param {number[]} before those that have not changed since are left as they are
   */
  showShares(before = []) {
    this.readShares().forEach((share, number) => {
      if (share !== before[number]) this.panel.show(number, share);
    });
  }

  reset() {
    if (this.notice.textContent) this.playing = true;
    this.notice.textContent = "";
    this.simulation.reset();
    this.pointers.forget();
    for (const [number, share] of this.shares) this.simulation.ask("slide", number, share, 1);
    this.showShares();
    this.draw();
    this.wake();
  }

  step(count = 1) {
    if (!Number.isInteger(count) || count < 0) {
      throw new RangeError(`step takes a whole number that is at least 0, not ${JSON.stringify(count)}`);
    }
    this.run("step", count);
    this.draw();
  }

  positions() {
    return this.simulation.positions();
  }

  /** Simulated seconds. */
  get time() {
    return this.simulation.ask("time")[0];
  }

  /**
   * @param {string} key as a scene spells it
   * @returns whether it is one of the scene's
   */
  press(key) {
    const found = this.manifest.keys.find((each) => each.key === key.toLowerCase());
    const before = this.readShares();
    if (found) this.simulation.ask("key", found.number);
    if (found && found.release !== null) this.held.add(found);
    this.showShares(before);
    this.wake();
    return found !== undefined;
  }

  /**
   * Stops the motors that a key drives, unless another that is still held drives them.
   * @param {string} [key] or else all
   */
  release(key) {
    const freed = [...this.held].filter((each) => key === undefined || each.key === key);
    for (const each of freed) {
      this.held.delete(each);
      this.simulation.ask("key", each.release ?? 0);
    }
    for (const each of freed.length ? this.held : []) this.simulation.ask("key", each.number);
  }

  /**
   * @param {number} number
   * @param {number} share of the slider's range
   */
  slide(number, share) {
    this.shares.set(number, share);
    this.simulation.ask("slide", number, share, Number(!this.playing));
    this.panel.show(number, share);
    this.wake();
  }

  toggleKnife() {
    this.pointers.isKnife = !this.pointers.isKnife;
    this.wake();
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    const key = KEY_NAMES[event.key] ?? event.key.toLowerCase();
    const [target] = event.composedPath();
    const isButtons = target instanceof HTMLButtonElement && ["space", "return"].includes(key);
    const isSliders = target instanceof HTMLInputElement && /up|down|left|right|home|end/.test(key);
    if (event.ctrlKey || event.metaKey || event.altKey || isButtons || isSliders) return;
    if (!this.press(key)) {
      if (key === "space") this.toggle();
      else if (key === "r") this.reset();
      else return;
    }
    event.preventDefault();
  }

  /**
   * After a failure the world is left part way through a step, so only a reset goes on.
   * @param {"step" | "advance"} command
   * @param {number} amount
   */
  run(command, amount) {
    try {
      if (!this.notice.textContent) this.simulation.ask(command, amount);
    } catch (error) {
      this.notice.textContent = `${/** @type {Error} */ (error).message} Reset to start again.`;
    }
    if (this.notice.textContent) this.playing = false;
  }

  /** Ask for a frame. None is asked for while nothing changes, or nobody can see it. */
  wake() {
    if (this.isVisible && !document.hidden) {
      this.frame ||= requestAnimationFrame((time) => this.tick(time));
    } else {
      this.lastTime = NaN;
    }
  }

  /** @param {number} time in milliseconds */
  tick(time) {
    const seconds = Math.min((time - this.lastTime) / 1000 || 0, LONGEST_FRAME);
    const runs = this.playing || (this.canPose && this.pointers.isHolding);
    this.frame = 0;
    this.lastTime = runs ? time : NaN;
    if (runs) this.run("advance", seconds);
    this.draw();
    if (runs || this.pointers.trail.length) this.wake();
  }

  draw() {
    const { canvas } = this;
    const box = canvas.getBoundingClientRect();
    const density = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (box.width * box.height)));
    const [width, height] = [box.width, box.height].map((side) => Math.round(side * density));
    this.panel.update();
    if (!width || !height) return;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    canvas.style.cursor = this.pointers.cursor;
    this.context.putImageData(this.simulation.picture(width, height), 0, 0);
    this.pointers.drawTrail(this.context);
  }
}

class PlayerElement extends HTMLElement {
  connectedCallback() {
    if (!this.shadowRoot) ((window.pliant ??= {}).players ??= []).push(this.start());
  }

  async start() {
    const { manifest: text = "", kernels = "", memory = "" } = this.dataset;
    /** @type {Manifest} */
    const manifest = JSON.parse(text);
    const [width, height] = manifest.size;
    const canvas = make("canvas", { tabIndex: 0, role: "img", ariaLabel: manifest.title });
    const notice = make("p", { className: "notice", role: "alert" });
    const stage = make("div", { className: "stage" }, canvas, notice);
    const frame = make("div", { className: `frame ${manifest.scheme}` }, stage);
    const fills = this.hasAttribute("fills");
    frame.style.setProperty("--ground", manifest.ground);
    frame.style.setProperty("--aspect", String(width / height));
    if (manifest.isSized || !fills) frame.style.maxWidth = `${width}px`;
    this.attachShadow({ mode: "open" }).append(make("style", {}, STYLE), frame);

    const simulation = await Simulation.load(manifest, kernels, memory).catch((error) => {
      notice.textContent = `This browser cannot play the scene: ${error.message}`;
      throw error;
    });
    const player = new Player(manifest, simulation, canvas, notice);
    frame.append(player.panel.element);
    // Among other things on a page, it takes keys only when it has the focus.
    (fills ? window : this).addEventListener("keydown", (event) =>
      player.handleKey(/** @type {KeyboardEvent} */ (event)),
    );
    window.addEventListener("keyup", ({ key }) => player.release(KEY_NAMES[key] ?? key.toLowerCase()));
    window.addEventListener("blur", () => player.release());
    player.draw();
    return player;
  }
}

customElements.define("pliant-player", PlayerElement);
