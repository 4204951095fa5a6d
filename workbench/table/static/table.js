// A page's line to the server. It follows surface.js, and stands in for a widget's connection.

const BUSY = "Waiting for the host's computer…";
const LOST = "The connection dropped. If that does not show in a moment, try it again.";
const PATIENCE_MS = 1500;
const SILENCE_MS = 8000;
const DOUBLE_TAP_MS = 300;
const GONE = 4404;
const screenOf = () => document.body;
const pageWidth = () => document.documentElement.clientWidth;

// A browser may forbid storage. Then only the address bar remembers the seat.
function stored(change) {
  try {
    return change(localStorage);
  } catch {
    return null;
  }
}

class Line {
  parts = {};
  order = [];
  waiting = new Map();
  tickets = 0;
  pause = 200;
  model = { get: () => this.order.map((name) => `<div class="wb-part-${name}">${this.parts[name]}</div>`).join("") };

  constructor() {
    this.surface = new Surface(this, document.body);
    this.note = this.surface.root.appendChild(document.createElement("div"));
    Object.assign(this.note, { className: "wb-offline", role: "alert" });
    this.connect();
    for (const type of ["visibilitychange", "pageshow", "online"]) addEventListener(type, () => this.check());
    setInterval(() => this.check(), 15_000);
    addEventListener("resize", () => {
      clearTimeout(this.resizing);
      this.resizing = setTimeout(() => this.sendWidth(), 200);
    });
  }

  connect() {
    const address = new URL(location.href.replace(/^http/, "ws").replace(/#.*/, ""));
    address.pathname += "/socket";
    address.searchParams.set("width", (this.width = pageWidth()));
    const socket = (this.socket = new WebSocket(address));
    socket.onmessage = ({ data }) => this.hear(JSON.parse(data));
    socket.onclose = ({ code }) => this.drop(code);
  }

  drop(code) {
    this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    for (const answer of this.waiting.values()) answer({ error: LOST });
    this.waiting.clear();
    if (code === GONE) return this.leave();
    this.note.textContent = "Reconnecting… Your place is kept.";
    setTimeout(() => this.connect(), this.pause * (1 + Math.random()));
    this.pause = Math.min(1500, 2 * this.pause);
  }

  // A seat that was passed on is forgotten, so that the table's link asks for a name again.
  leave() {
    const from = stored((all) => Object.keys(all).find((link) => all[link] === location.pathname));
    if (from) {
      stored((all) => all.removeItem(from));
      return location.replace(from);
    }
    this.order = [];
    this.surface.draw();
    this.note.textContent = "This link leads nowhere now. Ask the host for a new one.";
  }

  hear(message) {
    this.heardAt = Date.now();
    this.pause = 200;
    this.note.textContent = "";
    if (message.parts) {
      Object.assign(this.parts, message.parts);
      this.order = message.order;
      this.surface.draw();
      const title = document.querySelector(".wb-title")?.textContent ?? "Workbench";
      document.title = document.querySelector(".wb-yours") ? `Your move: ${title}` : title;
      return this.sendWidth(); // a scroll bar may have come
    }
    if (message.remember) stored((all) => all.setItem(location.pathname, message.go));
    if (message.go) location[message.remember ? "replace" : "assign"](message.go);
    if (message.content) message.content = Uint8Array.from(atob(message.content), (letter) => letter.charCodeAt(0));
    this.waiting.get(message.ticket)?.(message);
    this.waiting.delete(message.ticket);
  }

  sendWidth() {
    if (this.width !== pageWidth()) this.ask({ action: "width", value: (this.width = pageWidth()) });
  }

  // A phone that wakes may hold a socket that is dead and does not know it.
  check() {
    if (document.hidden || this.socket.readyState !== WebSocket.OPEN) return;
    const [socket, askedAt] = [this.socket, Date.now()];
    this.ask({ action: "ping" });
    setTimeout(() => socket === this.socket && socket.onclose && !(this.heardAt >= askedAt) && this.drop(), SILENCE_MS);
  }

  ask(message, late) {
    if (this.socket.readyState !== WebSocket.OPEN) return Promise.resolve({ error: LOST });
    const ticket = ++this.tickets;
    const timer = late && setTimeout(late, PATIENCE_MS);
    this.socket.send(JSON.stringify({ ...message, ticket }));
    return new Promise((resolve) => this.waiting.set(ticket, (answer) => (clearTimeout(timer), resolve(answer))));
  }
}

// Phones do not count taps, and the second of two could land on the next question.
let lastTap = { timeStamp: -Infinity };
addEventListener(
  "click",
  (tap) => {
    if (!tap.isTrusted || !tap.detail || !tap.target.closest("[data-move]")) return;
    const isNear = Math.hypot(tap.clientX - lastTap.clientX, tap.clientY - lastTap.clientY) < 24;
    if (isNear && tap.timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS) tap.stopPropagation();
    else lastTap = tap;
  },
  { capture: true },
);

const ownPage = !location.search && stored((all) => all.getItem(location.pathname));
if (ownPage) location.replace(ownPage);
else new Line();
