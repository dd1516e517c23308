// The buttons and sliders under the picture. A scene's words are only ever set as text.

const ICONS = {
  Play: "M8 5.5v13l11-6.5z",
  Pause: "M8 6v12M16 6v12",
  Reset: "M5 12a7 7 0 1 0 2.2-5.1L5 9M5 4.5V9h4.5",
  Knife: "M9.5 12.5l10-10c2.5 4.5-.5 10-6.5 13.5zM10.5 14.5L4 21",
};

/** @type {Record<string, string>} */
const KEY_SIGNS = { up: "\u2191", down: "\u2193", left: "\u2190", right: "\u2192" };

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 */
function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @param {HTMLButtonElement} button
 * @param {keyof typeof ICONS} name
 */
function showIcon(button, name) {
  if (button.title === name) return button;
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
  button.title = name;
  button.setAttribute("aria-label", name);
  return button;
}

/**
 * The axes that vary, to the precision of a step.
 * @param {SliderSpec} slider
 * @param {number} share
 */
function sliderText({ low, high, steps }, share) {
  if (!Number.isFinite(share)) return "\u221e";
  const axes = low.map((start, axis) => [start, high[axis] - start]).filter(([, span]) => span);
  const texts = axes.map(([start, span]) => {
    const digits = Math.ceil(-Math.log10(Math.abs(span) / steps) - 1e-9);
    const value = start + span * share;
    return String(Number(value.toFixed(Math.min(Math.max(digits + 1, 0), 20))));
  });
  return texts.join(", ");
}

class Panel {
  /**
   * @param {Manifest} manifest
   * @param {Player} player
   */
  constructor(manifest, player) {
    this.player = player;
    const button = (/** @type {(clicks: number) => void} */ act, className = "icon") =>
      make("button", {
        className,
        type: "button",
        onclick(event) {
          act(event.detail);
          // After a click, the space bar is the scene's again.
          if (event.detail) player.canvas.focus({ preventScroll: true });
        },
      });
    this.toggle = button(() => player.toggle());
    this.knife = showIcon(button(() => player.toggleKnife()), "Knife");
    this.knife.hidden = !manifest.canCut;
    const reset = showIcon(button((clicks) => player.restart(clicks > 1)), "Reset");
    if (manifest.sliders.length) reset.title = "Reset. A double click resets the sliders too.";
    const words = make("p", {}, make("b", {}, manifest.title), " ");
    words.append(make("span", {}, manifest.description));
    const keys = manifest.keys.map(({ key, label, release }) => {
      const chip = button(() => release === null && player.press(key), "key");
      if (release !== null) {
        chip.onpointerdown = () => player.press(key);
        chip.onpointerup = chip.onpointerleave = chip.onpointercancel = () => player.release(key);
      }
      chip.append(make("kbd", {}, KEY_SIGNS[key] ?? key), label);
      return chip;
    });
    this.sliders = manifest.sliders.map((spec, number) => {
      const input = make("input", { type: "range", min: "0", max: String(spec.steps) });
      input.oninput = () => player.slide(number, input.valueAsNumber / spec.steps);
      input.setAttribute("aria-label", spec.label);
      // After a drag, the arrow keys are the scene's again.
      if (keys.length) input.onpointerup = () => player.canvas.focus({ preventScroll: true });
      const output = make("output");
      const texts = [1, spec.steps - 1].map((stop) => sliderText(spec, stop / spec.steps));
      output.style.minWidth = `${Math.max(5, ...texts.map((text) => text.length))}ch`;
      const row = make("label", {}, make("span", {}, spec.label), input, output);
      return { spec, input, output, row };
    });
    this.element = make(
      "div",
      { className: "panel" },
      make("div", { className: "bar" }, this.toggle, reset, this.knife, words),
      make("div", { className: "sliders" }, ...this.sliders.map(({ row }) => row)),
      make("div", { className: "keys" }, ...keys),
    );
  }

  update() {
    const { player } = this;
    showIcon(this.toggle, player.playing ? "Pause" : "Play");
    this.knife.setAttribute("aria-pressed", String(player.pointers.isKnife));
    this.sliders.forEach(({ spec }, number) => {
      if (spec.moves) this.show(number, player.simulation.ask("share", number)[0]);
    });
  }

  /**
   * @param {number} number
   * @param {number} share
   */
  show(number, share) {
    const { spec, input, output } = this.sliders[number];
    const text = sliderText(spec, share);
    if (output.value === text) return;
    output.value = text;
    input.setAttribute("aria-valuetext", text);
    input.valueAsNumber = Math.round(Math.min(Math.max(share || 0, 0), 1) * spec.steps);
  }
}
