// Shows HTML made in Python and reports clicks, keys and brush strokes. It knows no game:
// the data-* attributes written by engine/svg.py and ui/markup.py say what each element does.

const TARGETS = ".wb-scene :is([data-move], [data-select], [data-paint])";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Patching in place, rather than replacing, keeps focus, scrolling and half-typed text.
function patch(parent, wanted) {
  const fresh = [...wanted.childNodes];
  fresh.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(node);
    else if (old.nodeName !== node.nodeName) old.replaceWith(node);
    else if (old.nodeType === Node.TEXT_NODE) old.data = node.data;
    else if (!old.isEqualNode(node)) patchElement(old, node);
  });
  while (parent.childNodes.length > fresh.length) parent.lastChild.remove();
}

function patchElement(old, node) {
  const { value, checked } = node;
  const changed = old.defaultValue !== node.defaultValue || old.nodeName === "SELECT";
  for (const name of old.getAttributeNames()) {
    if (!node.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patch(old, node);
  if (old.type === "checkbox") old.checked = checked;
  else if (changed && !(old.type === "range" && old.matches(":active"))) old.value = value;
}

function centre(element) {
  const box = element.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}

function lowest(items, cost) {
  const costed = items.map((item) => [cost(item), item]).filter(([value]) => value < Infinity);
  return costed.sort((a, b) => a[0] - b[0])[0]?.[1];
}

class Surface {
  selected = null;
  previewed = null;
  stamp = null;
  stroke = null;

  constructor(model, el) {
    this.model = model;
    this.root = el.appendChild(document.createElement("div"));
    this.root.className = "wb wb-surface";
    this.root.tabIndex = 0;
    this.root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
    const on = (type, handler) => this.root.addEventListener(type, handler.bind(this));
    new ResizeObserver(() => this.scrollLog()).observe(this.root); // as when its tab is opened
    on("click", (event) => this.activate(event.target));
    on("input", ({ target }) => target.type === "range" && this.report(target));
    on("change", ({ target }) => target.type !== "range" && this.report(target));
    on("keydown", this.key);
    on("pointerover", this.preview);
    on("pointerleave", this.preview);
    on("focusin", this.preview);
    on("pointerdown", this.startStroke);
    on("pointermove", this.extendStroke);
    on("pointerup", this.endStroke);
    on("pointercancel", this.endStroke);
  }

  all(selector) {
    return [...this.root.querySelectorAll(selector)];
  }

  targets() {
    return this.all(TARGETS).filter((target) => target.getClientRects().length);
  }

  send(action, value = null) {
    this.model.send({ action, value, stamp: this.stamp });
  }

  draw() {
    const focused = this.root.contains(document.activeElement) && document.activeElement;
    const focusedAt = focused && focused.matches(`${TARGETS}:focus-visible`) && centre(focused);
    const places = this.places();
    const template = document.createElement("template");
    template.innerHTML = this.model.get("html");
    patch(this.root, template.content);
    const stamp = this.root.querySelector("[data-stamp]")?.dataset.stamp ?? null;
    if (stamp !== this.stamp) {
      this.stamp = stamp;
      this.selected = this.root.querySelector(".wb-scene")?.dataset.selected ?? null;
      this.previewed = null;
      this.scrollLog();
    }
    this.showSelection();
    this.glide(places);
    if (focusedAt) this.focusNear(focusedAt);
    else if (focused && (!focused.isConnected || focused.disabled)) this.focus(this.root);
    for (const field of focused ? this.all("[data-autofocus]") : []) {
      if (field !== focused) this.focus(field);
    }
  }

  scrollLog() {
    for (const log of this.all(".wb-log")) {
      const line = log.querySelector(".wb-now");
      log.scrollTop = line ? line.offsetTop - log.clientHeight / 2 : 0;
    }
  }

  places() {
    const shapes = this.all("[data-glide]").reverse();
    return new Map(shapes.map((shape) => [shape.dataset.glide, shape.getBBox()]));
  }

  glide(before) {
    if (matchMedia("(prefers-reduced-motion)").matches) return;
    const after = this.places();
    for (const shape of this.all("[data-glide]")) {
      const [from, to] = [before, after].map((places) => places.get(shape.dataset.glide));
      if (!from?.width || (from.x === to.x && from.y === to.y)) continue;
      const start = `translate(${from.x - to.x}px, ${from.y - to.y}px)`;
      shape.animate({ transform: [start, "none"] }, { duration: 160, easing: "ease-out" });
    }
  }

  showSelection() {
    for (const shape of this.all("[data-when]")) {
      const key = shape.dataset.when;
      shape.classList.toggle("wb-shown", key === this.selected);
      shape.classList.toggle("wb-preview", key !== this.selected && key === this.previewed);
    }
    for (const shape of this.all("[data-select]")) {
      shape.setAttribute("aria-pressed", shape.dataset.select === this.selected);
    }
  }

  preview({ target }) {
    const key = target.dataset?.hover ?? target.dataset?.select ?? null;
    if (key === this.previewed) return;
    this.previewed = key;
    this.showSelection();
  }

  activate(element) {
    const target = element.closest("[data-move], [data-select], button");
    if (!target || target.disabled) return;
    const { move, select, action, value, submit } = target.dataset;
    if (move !== undefined) this.send("move", move);
    else if (submit !== undefined) this.submit(submit, target.previousElementSibling);
    else if (action !== undefined) this.send(action, value);
    else {
      this.selected = select;
      this.showSelection();
    }
  }

  report(field) {
    if (!field.dataset.action) return;
    this.send(field.dataset.action, field.type === "checkbox" ? field.checked : field.value);
  }

  submit(action, field) {
    this.send(action, field.value);
    if ("autofocus" in field.dataset) field.value = "";
  }

  key(event) {
    const { key, target } = event;
    // JupyterLab cancels the browser's own handling of Enter, so fields and buttons need ours.
    if (key === "Enter" && target.matches(".wb-form input")) this.activate(target.nextSibling);
    if (key === "Enter" && target.matches("textarea") && !event.isComposing) {
      event.preventDefault();
      document.execCommand("insertLineBreak"); // unlike setting the value, this can be undone
    }
    const typing = target.matches("input, select, textarea");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const shortcut = this.all("[data-keys]").find((b) => b.dataset.keys.split(" ").includes(key));
    if (key in ARROWS && this.targets().length) this.focusTowards(target, ARROWS[key]);
    else if ((key === "Enter" || key === " ") && target.matches("button, [role=button]")) {
      if (target.dataset.paint) this.send("paint", [target.dataset.paint]);
      else this.activate(target);
    } else if (key === "Escape") {
      this.selected = null;
      this.showSelection();
    } else if (shortcut) this.activate(shortcut);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  focus(element) {
    element?.focus({ preventScroll: true, focusVisible: element !== this.root });
  }

  focusNear([x, y]) {
    const distance = (target) => Math.hypot(centre(target)[0] - x, centre(target)[1] - y);
    this.focus(lowest(this.targets(), distance) ?? this.root);
  }

  focusTowards(from, [dx, dy]) {
    if (!from.matches(TARGETS)) return this.focus(this.targets()[0]);
    const [x, y] = centre(from);
    const cost = (target) => {
      const [across, down] = [centre(target)[0] - x, centre(target)[1] - y];
      const ahead = across * dx + down * dy;
      return ahead > 1 ? ahead + 2 * Math.abs(across * dy - down * dx) : Infinity;
    };
    this.focus(lowest(this.targets(), cost));
  }

  startStroke(event) {
    if (event.button !== 0 || event.target.dataset.paint === undefined) return;
    this.stroke = { cells: new Set(), x: event.clientX, y: event.clientY };
    this.root.setPointerCapture(event.pointerId);
    this.extendStroke(event);
  }

  // A quick drag skips cells between events, so walk the whole way.
  extendStroke({ clientX, clientY }) {
    if (!this.stroke) return;
    const { cells, x, y } = this.stroke;
    const steps = Math.ceil(Math.hypot(clientX - x, clientY - y) / 6) || 1;
    for (let step = 1; step <= steps; step++) {
      const share = step / steps;
      const cell = document.elementFromPoint(x + (clientX - x) * share, y + (clientY - y) * share);
      if (cell?.dataset.paint === undefined || !this.root.contains(cell)) continue;
      cells.add(cell.dataset.paint);
      cell.classList.add("wb-painted");
    }
    Object.assign(this.stroke, { x: clientX, y: clientY });
  }

  endStroke() {
    if (!this.stroke) return;
    this.send("paint", [...this.stroke.cells]);
    this.stroke = null;
    for (const cell of this.all(".wb-painted")) cell.classList.remove("wb-painted");
  }
}

export default {
  render({ model, el }) {
    const surface = new Surface(model, el);
    const draw = () => surface.draw();
    model.on("change:html", draw);
    draw();
    return () => model.off("change:html", draw);
  },
};
