// Defines <wb-plot>, which draws the Bokeh figure that ui/charts/plots.py packed into it.
// Whoever includes this file names BokehJS first.

// Bokeh's marks cannot follow CSS, so copy the page's colours into the figures.
function followTheme(el, documents) {
  const colour = (name) => getComputedStyle(el).getPropertyValue(`--wb-${name}`).trim();
  if (!colour("ink")) return;
  for (const part of documents.flatMap((doc) => [...doc.all_models])) {
    if (part.type === "Title") part.text_color = colour("ink");
    else if (part.type === "Grid" && part.grid_line_color) part.grid_line_color = colour("shade");
    else if (part.type.endsWith("Axis")) {
      part.major_label_text_color = colour("ink");
      part.axis_label_text_color = colour("muted");
    } else if (part.name === "ink") {
      part.glyph[part.glyph.type === "Text" ? "text_color" : "line_color"] = colour("ink");
    }
  }
}

function unpack(text) {
  const bytes = new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

class Plot extends HTMLElement {
  static observedAttributes = ["data-bokeh"];
  root = this.attachShadow({ mode: "open" });
  documents = [];
  queue = Promise.resolve();
  size = new ResizeObserver(() => this.update()); // as when its tab or its fold is opened
  theme = new MutationObserver(() => followTheme(this, this.documents));

  connectedCallback() {
    this.root.innerHTML = `<slot style="display:block;height:0;overflow:hidden"></slot>
      <div style="position:relative;height:${Number(this.dataset.height)}px"></div>`;
    this.size.observe(this);
    this.theme.observe(document.body, { attributes: true });
  }

  disconnectedCallback() {
    this.size.disconnect();
    this.theme.disconnect();
    this.drawn = null;
    for (const doc of this.documents.splice(0)) doc.clear();
  }

  attributeChangedCallback() {
    this.update();
  }

  update() {
    this.queue = this.queue.then(() => this.draw()).catch(reportError);
  }

  // The old figure stays until the new one is drawn, so a chart that fills in does not blink.
  async draw() {
    const packed = this.dataset.bokeh;
    const item = packed !== this.drawn && (await unpack(packed));
    if (!item || !this.clientWidth || !this.checkVisibility()) return;
    this.drawn = packed;
    const frame = this.root.lastElementChild;
    frame.style.height = `${Number(this.dataset.height)}px`;
    const layer = frame.appendChild(document.createElement("div"));
    layer.style.cssText = "position:absolute;inset:0";
    const [view] = await BokehJS.embed.embed_item(item, layer);
    for (const doc of this.documents.splice(0, Infinity, view.model.document)) doc.clear();
    while (frame.children.length > 1) frame.firstChild.remove();
    followTheme(this, this.documents);
  }
}

if (!customElements.get("wb-plot")) customElements.define("wb-plot", Plot);
