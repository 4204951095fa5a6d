// A widget's line to Python: it pairs each action with its answer, and says when none can come.

const PATIENCE_MS = 1500;
const WATCH_MS = 1000;
const IS_APP = Boolean(document.querySelector('meta[name="workbench-app"]'));
const STOPPED = IS_APP
  ? "This page has lost the app, so it no longer responds. Once the app is running, reload the page " +
    "or open its new link: your unsaved work comes back."
  : "Python has stopped or restarted, so this no longer responds. Run the cell again: your unsaved " +
    "work comes back.";
const BUSY = IS_APP
  ? "Working… If no answer comes, reload the page."
  : "Working… If a cell is running, Python answers when that has ended.";

// The whole lab, editor or board that an element is a part of.
function screenOf(element) {
  let screen = element;
  for (let up = element; up; up = up.parentElement) if (up.matches(".wb-screen")) screen = up;
  return screen;
}

class Connection {
  waiting = new Map();
  misses = 0;

  constructor(model, el) {
    Object.assign(this, { model, el });
    model.on("msg:custom", this.answered);
    this.watch = setInterval(() => this.check(), WATCH_MS);
  }

  close() {
    this.model.off("msg:custom", this.answered);
    clearInterval(this.watch);
  }

  // `late` is called if the answer is slow to come.
  ask(message, late) {
    const ticket = Math.random().toString(36).slice(2); // other views of the widget hear answers too
    const timer = setTimeout(late, PATIENCE_MS);
    return new Promise((resolve) => {
      this.waiting.set(ticket, (answer) => (clearTimeout(timer), resolve(answer)));
      this.model.send({ ...message, ticket });
    });
  }

  answered = (answer, buffers) => {
    const resolve = this.waiting.get(answer.ticket);
    this.waiting.delete(answer.ticket);
    resolve?.({ ...answer, content: buffers?.[0] });
  };

  // Front ends that do not show their kernel to widgets have only the wait for an answer.
  get isLost() {
    const kernel = this.model.widget_manager?.kernel;
    if (kernel === undefined) return false;
    return !kernel || kernel.connectionStatus !== "connected" || !kernel.hasComm(this.model.get("_comm_id"));
  }

  check() {
    const wasStopped = this.misses > 1;
    this.misses = this.isLost ? this.misses + 1 : 0; // one miss may be only a reconnection
    const isStopped = this.misses > 1;
    if (isStopped === wasStopped) return;
    const screen = screenOf(this.el);
    screen.classList.toggle("wb-stopped", isStopped);
    screen.querySelector(":scope > .wb-stopped-note")?.remove();
    if (!isStopped) return;
    const note = Object.assign(document.createElement("div"), { className: "wb wb-stopped-note", role: "alert" });
    note.appendChild(document.createElement("div")).textContent = STOPPED;
    screen.prepend(note);
  }
}

