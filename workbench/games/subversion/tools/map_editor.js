// The map editor's canvas. It follows surface.js, whose Surface shows the controls round it.
// Python owns the map and draws it; this follows the pointer, and reports each finished gesture.

const ROOT3 = Math.sqrt(3);
const CORNERS = [0, 1, 2, 3, 4, 5].map((n) => [Math.sin((n * Math.PI) / 3), Math.cos((n * Math.PI) / 3)]);
const ZOOM = { least: 0.1, most: 4, fitted: 1.6 };
const TOOL_KEYS = { v: "select", n: "node", t: "route", e: "erase", h: "pan" };
const KEYS = { delete: "delete", backspace: "delete", escape: "escape", s: "symmetry" };
const CONTROL_KEYS = { z: "file undo", y: "file redo", c: "copy", x: "cut", a: "select all", s: "file save" };

const same = (a, b) => a[0] === b[0] && a[1] === b[1];
const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
const middle = ([q, r]) => [ROOT3 * (q + r / 2), 1.5 * r];
const apart = (a, b) => Math.hypot(...minus(a, b));

function hexAt(point) {
  const r = Math.floor(point[1] / 1.5);
  const q = Math.floor(point[0] / ROOT3 - r / 2);
  const around = [0, 1].flatMap((down) => [-1, 0, 1].map((across) => [q + across, r + down]));
  return lowest(around, (hex) => apart(middle(hex), point));
}

function imageOf([q, r], [mirror, sixths]) {
  if (mirror) q = -q - r;
  for (let turn = 0; turn < sixths; turn++) [q, r] = [-r, q + r];
  return [q, r];
}

function hexesInBox(one, other) {
  const [left, right] = [one[0], other[0]].sort((a, b) => a - b);
  const [top, bottom] = [one[1], other[1]].sort((a, b) => a - b);
  const inside = [];
  for (let r = Math.ceil(top / 1.5); r * 1.5 <= bottom; r++) {
    for (let q = Math.ceil(left / ROOT3 - r / 2); middle([q, r])[0] <= right; q++) inside.push([q, r]);
  }
  return inside;
}

// A route takes in a hex only once the pointer is well inside it, so a wobble makes no kink.
// Going back over the last hex takes it out again.
function extendStroke({ kind, hexes: route }, point) {
  const hex = hexAt(point);
  if (same(hex, route.at(-1)) || apart(middle(hex), point) > 0.72) return;
  if (kind === "route" && route.length > 1 && same(hex, route.at(-2))) route.pop();
  else route.push(hex);
}

function frame(unit) {
  const grid = `grid-${Math.random().toString(36).slice(2)}`;
  const [w, u] = [ROOT3 * unit, unit];
  const far = 4000 * unit;
  return `<div data-part="top"></div>
    <div class="wb-map-middle">
      <div class="wb-map-view" tabindex="0" role="application" aria-label="Map">
        <svg class="wb-map-sheet"><pattern id="${grid}" width="${w}" height="${3 * u}" patternUnits="userSpaceOnUse">
          <path class="wb-map-grid" d="M${w / 2},0V${u / 2}L0,${u}V${2 * u}L${w / 2},${2.5 * u}V${3 * u}
            M${w / 2},${u / 2}L${w},${u}V${2 * u}L${w / 2},${2.5 * u}"/></pattern>
          <g class="wb-map-world"><rect x="${-far}" y="${-far}" width="${2 * far}" height="${2 * far}" fill="url(#${grid})"/>
            <g class="wb-map-drawing"></g><g class="wb-map-heat" opacity="0.6"></g></g></svg>
        <svg class="wb-map-glass"><g class="wb-map-world"><path class="wb-map-axes"/><path class="wb-map-chosen"/>
          <path class="wb-map-lit"/><path class="wb-map-ghost"/><path class="wb-map-trace"/></g></svg>
        <div class="wb-map-where"></div>
      </div>
      <div class="wb-map-side"><div data-part="fairness"></div><div data-part="analysis"></div></div>
    </div>
    <div data-part="bottom"></div>`;
}

class MapView {
  offset = [0, 0];
  zoom = 1;
  pointer = null; // in hex radii from the origin
  gesture = null;
  fittings = null;

  constructor(model, el) {
    this.model = model;
    this.connection = new Connection(model, el);
    this.root = el.appendChild(document.createElement("div"));
    this.root.className = "wb wb-map";
    this.root.dataset.lmSuppressShortcuts = "true";
    this.root.innerHTML = frame(this.tools.unit);
    this.view = this.part("view");
    this.redraws = {
      drawing: () => (this.part("drawing").innerHTML = model.get("drawing")),
      heat: () => (this.part("heat").innerHTML = model.get("heat")),
      tools: () => requestAnimationFrame(() => this.showTools()), // once the drawing is in too
    };
    for (const holder of this.root.querySelectorAll("[data-part]")) {
      const name = holder.dataset.part;
      const surface = new Surface(this.connection, holder, name);
      if (name === "top") this.controls = surface;
      this.redraws[name] = () => surface.draw();
    }
    const on = (target, type, handler, options) => target.addEventListener(type, handler.bind(this), options);
    on(this.view, "pointerdown", this.press);
    on(this.view, "pointermove", this.follow);
    on(this.view, "pointerup", this.release);
    on(this.view, "pointercancel", this.abandon);
    on(this.view, "pointerleave", () => this.gesture || this.abandon());
    on(this.view, "wheel", this.wheel, { passive: false });
    on(this.view, "contextmenu", (event) => (event.preventDefault(), event.stopPropagation()));
    on(this.root, "keydown", this.key, { capture: true });
    on(this.root, "change", this.chosen);
    on(this.root, "pointerover", this.light);
    new ResizeObserver(() => this.showTools()).observe(this.view);
  }

  get tools() {
    return this.model.get("tools");
  }

  part(name) {
    return this.root.querySelector(`.wb-map-${name}`);
  }

  send(action, value = null) {
    const { x, y } = this.view.getBoundingClientRect();
    const [across, down] = this.pointer ? plus(this.offset, this.pointer.map((part) => part * this.zoom * this.tools.unit)) : [8, 0];
    this.controls.send(action, value, new DOMRect(x + across, y + down, 0, 12));
  }

  pixels(point) {
    return point.map((part) => (part * this.tools.unit).toFixed(1)).join(",");
  }

  outline(name, hexes) {
    const shape = (hex) => `M${CORNERS.map((corner) => this.pixels(plus(middle(hex), corner))).join("L")}Z`;
    this.part(name).setAttribute("d", hexes.map(shape).join(""));
  }

  showTools() {
    const { tool, selection, images, fittings } = this.tools;
    this.view.dataset.tool = tool;
    this.outline("chosen", selection);
    const axes = images.slice(1).map(([mirror, sixths]) => {
      if (!mirror) return `M${this.pixels([-0.6, 0])}H${0.6 * this.tools.unit}M${this.pixels([0, -0.6])}V${0.6 * this.tools.unit}`;
      return sixths ? "M-9999,0H9999" : "M0,-9999V9999";
    });
    this.part("axes").setAttribute("d", axes.join(""));
    if (fittings !== this.fittings && this.view.clientWidth) {
      this.fittings = fittings;
      this.fit();
    }
    this.showGesture();
  }

  fit() {
    const { x, y, width, height } = this.part("drawing").getBBox();
    const room = [this.view.clientWidth, this.view.clientHeight];
    const margin = 4 * this.tools.unit;
    const zoom = Math.min(room[0] / (width + margin), room[1] / (height + margin));
    this.zoom = width ? Math.max(ZOOM.least, Math.min(ZOOM.fitted, zoom)) : 1.1;
    this.look([room[0] / 2 - (x + width / 2) * this.zoom, room[1] / 2 - (y + height / 2) * this.zoom]);
  }

  look(offset) {
    this.offset = offset;
    for (const world of this.root.querySelectorAll(".wb-map-world")) {
      world.setAttribute("transform", `translate(${offset}) scale(${this.zoom})`);
    }
  }

  zoomBy(factor, about = [this.view.clientWidth / 2, this.view.clientHeight / 2]) {
    const before = this.zoom;
    this.zoom = Math.max(ZOOM.least, Math.min(ZOOM.most, before * factor));
    this.look(minus(about, minus(about, this.offset).map((part) => (part * this.zoom) / before)));
  }

  onScreen({ clientX, clientY }) {
    const { x, y } = this.view.getBoundingClientRect();
    return [clientX - x - this.view.clientLeft, clientY - y - this.view.clientTop];
  }

  onMap(event) {
    return minus(this.onScreen(event), this.offset).map((part) => part / this.zoom / this.tools.unit);
  }

  // Until the map is clicked, the wheel still scrolls the notebook.
  wheel(event) {
    if (!event.ctrlKey && document.activeElement !== this.view) return;
    event.preventDefault();
    this.zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.04 : 0.0015)), this.onScreen(event));
  }

  press(event) {
    event.preventDefault();
    this.view.focus({ preventScroll: true });
    this.view.setPointerCapture(event.pointerId);
    const start = (this.pointer = this.onMap(event));
    const hex = hexAt(start);
    let kind = event.button === 0 ? this.tools.tool : "pan";
    if (kind === "select" && !event.shiftKey && this.tools.selection.some((each) => same(each, hex))) kind = "move";
    this.gesture = { kind, start, hexes: [hex], grip: minus(this.onScreen(event), this.offset) };
    this.showGesture();
  }

  follow(event) {
    const { gesture, pointer: before } = this;
    if (gesture?.kind === "pan") return this.look(minus(this.onScreen(event), gesture.grip));
    const now = (this.pointer = this.onMap(event));
    // A quick drag skips hexes between events, so walk the whole way.
    const steps = ["route", "erase"].includes(gesture?.kind) ? Math.ceil(apart(before, now) * 5) : 0;
    for (let step = 1; step <= steps; step++) {
      extendStroke(gesture, plus(before, minus(now, before).map((part) => (part * step) / steps)));
    }
    this.showGesture();
  }

  showGesture() {
    const { gesture, pointer } = this;
    const { tool, selection, clipboard, images } = this.tools;
    const hex = pointer && hexAt(pointer);
    const kind = gesture?.kind ?? tool;
    const mirrored = (hexes) => images.map((image) => hexes.map((each) => imageOf(each, image)));
    let [ghost, trace] = [hex && kind !== "pan" ? [hex] : [], ""];
    if (hex && kind === "paste") ghost = clipboard.map((each) => plus(each, hex));
    else if (kind === "move") ghost = selection.map((each) => plus(each, minus(hex, gesture.hexes[0])));
    else if (gesture && kind === "erase") ghost = gesture.hexes;
    else if (gesture && kind === "route") {
      trace = mirrored(gesture.hexes).map((route) => `M${route.map((at) => this.pixels(middle(at))).join("L")}`).join("");
    } else if (gesture && kind === "select") {
      const [from, to] = [gesture.start, pointer];
      trace = `M${[from, [to[0], from[1]], to, [from[0], to[1]]].map((corner) => this.pixels(corner)).join("L")}Z`;
    }
    this.outline("ghost", kind === "select" ? ghost : mirrored(ghost).flat());
    this.part("trace").setAttribute("d", trace);
    this.part("where").textContent = hex ? `(${hex.join(", ")})` : "";
  }

  release(event) {
    const { gesture } = this;
    if (!gesture) return;
    const hex = hexAt(this.pointer);
    const { kind, start, hexes } = gesture;
    const isClick = same(hex, hexes[0]);
    this.gesture = null;
    if (kind === "route" || kind === "erase") this.send(kind, same(hex, hexes.at(-1)) ? hexes : [...hexes, hex]);
    else if (kind === "node" || kind === "paste") this.send(kind, hex);
    else if (kind === "move" && !isClick) this.send("move", minus(hex, hexes[0]));
    else if (kind !== "pan") this.select(isClick ? [hex] : hexesInBox(start, this.pointer), event.shiftKey);
    this.showGesture();
  }

  select(hexes, adding) {
    const before = adding ? this.tools.selection : [];
    const others = before.filter((each) => hexes.length > 1 || !same(each, hexes[0]));
    this.send("select", others.length < before.length ? others : [...before, ...hexes]);
  }

  abandon() {
    this.gesture = this.pointer = null;
    this.showGesture();
  }

  light({ target }) {
    const hexes = target.closest("[data-light]")?.dataset.light.split(" ").filter(Boolean) ?? [];
    this.outline("lit", hexes.map((hex) => hex.split(",").map(Number)));
  }

  // A menu hands the keys back to the map.
  chosen({ target }) {
    if (target.matches("select")) this.view.focus({ preventScroll: true });
  }

  key(event) {
    if (event.target.closest(".wb-menu")) return;
    const isTyping = event.target.matches("input:not([type=checkbox]), select");
    if (isTyping && event.key === "Enter") this.view.focus({ preventScroll: true }); // which commits the field
    else if (isTyping || event.altKey || !this.shortcut(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }

  shortcut({ key: typed, ctrlKey, metaKey, shiftKey }) {
    const key = typed.toLowerCase();
    const hex = this.pointer && hexAt(this.pointer);
    if (ctrlKey || metaKey) {
      if (key === "v") hex ? this.send("paste", hex) : this.send("tool", "paste");
      else if (key in CONTROL_KEYS) this.send(key === "z" && shiftKey ? "file redo" : CONTROL_KEYS[key]);
      else return false;
    } else if (key === "escape" && this.gesture) this.abandon();
    else if (key in TOOL_KEYS) this.send("tool", TOOL_KEYS[key]);
    else if (key in KEYS) this.send(KEYS[key]);
    else if (key === "r") this.send(shiftKey ? "rotate back" : "rotate", hex);
    else if (/^[0-4]$/.test(key)) this.send("owner", key - 1);
    else if (key === "f") this.fit();
    else if (["+", "=", "-"].includes(key)) this.zoomBy(key === "-" ? 0.8 : 1.25);
    else if (typed in ARROWS) this.look(minus(this.offset, ARROWS[typed].map((part) => 40 * part)));
    else return false;
    return true;
  }
}

export default {
  render({ model, el }) {
    const view = new MapView(model, el);
    const redraws = Object.entries(view.redraws);
    for (const [name, redraw] of redraws) {
      model.on(`change:${name}`, redraw);
      redraw();
    }
    return () => {
      redraws.forEach(([name, redraw]) => model.off(`change:${name}`, redraw));
      view.connection.close();
    };
  },
};
