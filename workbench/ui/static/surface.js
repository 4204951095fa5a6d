// Shows HTML made in Python and reports clicks, keys and brush strokes. It knows no game:
// the data-* attributes written by engine/drawing/svg.py and ui/kit/markup.py say what each element does.
// It follows connection.js.

const TARGETS = ".wb-scene :is([data-move], [data-select], [data-paint])";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FIELDS = ":is(input, select, textarea)[data-action]:not([type=file])";
const MOST_UPLOADED = 5_000_000; // Jupyter drops a connection that is sent much more at once
const TYPING_PAUSE_MS = 600;

// Fields that hold something which Python has yet to hear of, or to answer.
const unsent = new WeakSet();
const unanswered = new WeakMap();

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
  const isAnother = old.ariaLabel !== node.ariaLabel;
  const changed = isAnother || old.defaultValue !== node.defaultValue;
  for (const name of old.getAttributeNames()) {
    if (!node.hasAttribute(name) && name !== "open") old.removeAttribute(name);
  }
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  patch(old, node);
  if (isAnother) unsent.delete(old);
  if (changed && old.matches("input, textarea") && !old.matches(FIELDS)) showValueInForce(old);
}

function showValueInForce(field) {
  if (field.type === "checkbox") field.checked = field.defaultChecked;
  else if (field.matches("select")) field.selectedIndex = Math.max(0, [...field.options].findIndex((o) => o.defaultSelected));
  else if (field.value !== field.defaultValue) field.value = field.defaultValue;
}

function asBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = () => resolve([file.name, reader.result.split("base64,")[1] ?? ""]);
    reader.readAsDataURL(file);
  });
}

function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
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

  constructor(connection, el, trait = "html") {
    Object.assign(this, { connection, model: connection.model, trait });
    this.root = el.appendChild(document.createElement("div"));
    this.root.className = "wb wb-surface";
    this.root.tabIndex = 0;
    this.root.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
    this.content = this.root.appendChild(document.createElement("div"));
    const on = (type, handler) => this.root.addEventListener(type, handler.bind(this));
    new ResizeObserver(() => this.scrollLog()).observe(this.root); // as when its tab is opened
    on("click", this.click);
    on("input", this.typed);
    on("change", ({ target }) => (target.type === "file" ? this.upload(target) : this.report(target)));
    on("focusout", ({ target }) => this.report(target));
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

  // `cause` is the control that was used, or the place of a click.
  async send(action, value = null, cause = this.root) {
    const place = this.placeOf(cause);
    const late = () => (this.wait = this.remark(BUSY, "wb-notice", place));
    const answer = await this.connection.ask({ action, value, stamp: this.stamp }, late);
    this.wait?.remove();
    if (answer.error) this.remark(answer.error, "wb-error", place);
    else if (answer.remark) this.remark(answer.remark, "wb-notice", place);
    else if (answer.download) download(answer.download, answer.content);
    if (action === "file menu" || action === "file save") this.enterMenu();
  }

  placeOf(cause) {
    const [box, frame] = [cause.getBoundingClientRect?.() ?? cause, this.root.getBoundingClientRect()];
    return { left: box.left - frame.left, top: box.top - frame.top, height: Math.min(box.height, 60) };
  }

  // It lies over the page, so that nothing moves, and goes at the next click or key.
  remark(text, kind, { left, top, height }) {
    this.root.querySelector(":scope > .wb-remark")?.remove();
    const note = this.root.appendChild(document.createElement("div"));
    Object.assign(note, { className: `wb-remark ${kind}`, role: "alert", textContent: text });
    const below = this.root.getBoundingClientRect().top + top + height + note.offsetHeight + 4;
    const floor = Math.min(innerHeight - 30, screenOf(this.root).getBoundingClientRect().bottom);
    const fitsAbove = top > note.offsetHeight;
    note.style.left = `${Math.max(0, Math.min(left, this.root.clientWidth - note.offsetWidth))}px`;
    note.style.top = `${below > floor && fitsAbove ? top - note.offsetHeight - 4 : top + height + 4}px`;
    for (const type of ["pointerdown", "keydown", "input"]) {
      document.addEventListener(type, () => note.remove(), { once: true, capture: true });
    }
    return note;
  }

  enterMenu() {
    const menu = this.root.querySelector(".wb-menu");
    menu?.scrollIntoView({ block: "nearest" });
    const field = menu?.querySelector("input[type=text]");
    field?.focus({ preventScroll: true });
    field?.select();
  }

  settleFields() {
    for (const field of this.all(FIELDS)) {
      const isHeld = unsent.has(field) || unanswered.get(field) || field.matches("[type=range]:active");
      if (!isHeld) showValueInForce(field);
    }
  }

  draw() {
    const focused = this.root.contains(document.activeElement) && document.activeElement;
    const focusedAt = focused && focused.matches(`${TARGETS}:focus-visible`) && centre(focused);
    const places = this.places();
    const template = document.createElement("template");
    template.innerHTML = this.model.get(this.trait);
    patch(this.content, template.content);
    this.settleFields();
    this.linkFiles();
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

  // In JupyterLab, a link to a file beside the notebook opens it in a tab.
  async linkFiles() {
    const { resolver, linkHandler } = this.model.widget_manager?.rendermime ?? {};
    for (const link of resolver && linkHandler ? this.all("a[data-file]") : []) {
      linkHandler.handleLink(link, decodeURIComponent(await resolver.resolveUrl(link.getAttribute("href"))));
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

  click({ target, detail }) {
    const isSecondOfTwo = detail === 2 && !target.closest("[data-repeats], [data-select]");
    if (!isSecondOfTwo) this.activate(target);
  }

  activate(element) {
    const target = element.closest("[data-move], [data-select], button");
    if (!target || target.disabled) return;
    const { move, select, action, value, submit, copy } = target.dataset;
    if (move !== undefined) this.send("move", move, target);
    else if (copy !== undefined) this.copy(target);
    else if (submit !== undefined) this.submit(submit, target.parentElement.firstElementChild);
    else if (action !== undefined) this.send(action, value, target);
    else {
      this.selected = select;
      this.showSelection();
    }
  }

  // Not through navigator.clipboard, which a classroom's server lacks, since it has no HTTPS.
  copy(button) {
    getSelection().selectAllChildren(button.nextElementSibling);
    const text = document.execCommand("copy") ? "Copied." : "Press Ctrl+C to copy it.";
    this.remark(text, "wb-notice", this.placeOf(button));
  }

  // Prose is sent as it is typed, so that a reload loses none of it.
  typed({ target }) {
    if (!target.matches(FIELDS)) return;
    unsent.add(target);
    clearTimeout(this.pause);
    if (target.type === "range") this.report(target);
    else if (target.matches("textarea, [data-prose]")) this.pause = setTimeout(() => this.report(target), TYPING_PAUSE_MS);
  }

  async report(field) {
    if (!unsent.delete(field)) return;
    unanswered.set(field, (unanswered.get(field) ?? 0) + 1);
    await this.send(field.dataset.action, field.type === "checkbox" ? field.checked : field.value, field);
    unanswered.set(field, unanswered.get(field) - 1);
    this.settleFields();
  }

  submit(action, field) {
    this.send(action, field.value, field);
    if ("autofocus" in field.dataset) field.value = "";
  }

  async upload(field) {
    const files = [...field.files];
    field.value = "";
    if (files.reduce((total, file) => total + file.size, 0) > MOST_UPLOADED) {
      this.remark(`An upload can be up to ${MOST_UPLOADED / 1e6} MB.`, "wb-error", this.placeOf(field));
    } else if (files.length) this.send(field.dataset.action, await Promise.all(files.map(asBase64)), field);
  }

  // The button for Ctrl+S and the like, in this surface or the nearest one of the same screen.
  commandButton(key) {
    const screen = screenOf(this.root);
    for (let around = this.root; screen.contains(around); around = around.parentElement) {
      const buttons = [...around.querySelectorAll(`[data-keys~="Ctrl+${CSS.escape(key)}"]`)];
      const shown = buttons.find((button) => button.getClientRects().length);
      if (shown) return shown;
    }
  }

  key(event) {
    const { key, target } = event;
    const typing = target.matches("input, select, textarea");
    const isCommand = (event.ctrlKey || event.metaKey) && (key === "s" || !typing);
    const command = isCommand && this.commandButton(key);
    if (command) {
      this.report(target);
      command.click();
      event.preventDefault();
      event.stopPropagation();
      return;
    }
    // JupyterLab cancels the browser's own handling of Enter, so fields and buttons need ours.
    if (key === "Enter" && target.matches("input") && !event.isComposing && !event.repeat) {
      this.report(target);
      if (target.matches(".wb-form input")) this.activate(target.nextSibling);
    }
    if (key === "Enter" && target.matches("textarea") && !event.isComposing) {
      event.preventDefault();
      document.execCommand("insertLineBreak"); // unlike setting the value, this can be undone
    }
    if (key === "Escape" && this.root.querySelector(".wb-menu")) this.send("file menu");
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    const shortcut = this.all("[data-keys]").find((b) => b.dataset.keys.split(" ").includes(key));
    if (key in ARROWS && this.targets().length) this.focusTowards(target, ARROWS[key]);
    else if ((key === "Enter" || key === " ") && target.matches("button, [role=button]")) {
      if (target.dataset.paint) this.send("paint", [target.dataset.paint], target);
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
    this.send("paint", [...this.stroke.cells], new DOMRect(this.stroke.x, this.stroke.y, 0, 12));
    this.stroke = null;
    for (const cell of this.all(".wb-painted")) cell.classList.remove("wb-painted");
  }
}

function renderSurface({ model, el }) {
  const connection = new Connection(model, el);
  const surface = new Surface(connection, el);
  const draw = () => surface.draw();
  model.on("change:html", draw);
  draw();
  return () => {
    model.off("change:html", draw);
    connection.close();
  };
}

