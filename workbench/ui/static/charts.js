// Embeds Bokeh figures once, then streams `data` into their sources by name.
// ui/charts/widget.py puts BokehJS and plot.js ahead of this file, so nothing is fetched.

export default {
  render({ model, el }) {
    const grid = el.appendChild(document.createElement("div"));
    grid.className = "wb wb-charts";
    const documents = [];
    const source = (name) => documents.map((doc) => doc.get_model_by_name(name)).find(Boolean);
    const fill = () => {
      for (const [name, columns] of Object.entries(model.get("data"))) {
        if (source(name)) source(name).data = structuredClone(columns);
      }
    };
    const pick = () => {
      const { selected, data } = source("games");
      if (!selected.indices.length) return;
      const row = Math.min(...selected.indices); // of several dots, the one that the tooltip names
      model.send({ series: data.series[row], game: data.game[row] });
      selected.indices = [];
    };
    const build = async () => {
      delete grid.dataset.ready;
      for (const doc of documents.splice(0)) doc.clear();
      grid.replaceChildren();
      for (const item of model.get("figures")) {
        const cell = grid.appendChild(document.createElement("div"));
        const views = await BokehJS.embed.embed_item(structuredClone(item), cell);
        documents.push([...views][0].model.document);
      }
      followTheme(grid, documents);
      fill();
      source("games")?.selected.properties.indices.change.connect(pick);
      grid.dataset.ready = "true";
    };
    let built = null;
    const embed = () => (built = Promise.resolve(built).then(build));
    const rebuild = () => built && embed();
    // Bokeh needs its element to be on the page, which it is not yet when `render` is called.
    const attached = new ResizeObserver(() => {
      if (!grid.clientWidth) return;
      attached.disconnect();
      embed();
    });
    attached.observe(grid);
    const theme = new MutationObserver(() => followTheme(grid, documents));
    theme.observe(document.body, { attributes: true });
    model.on("change:data", fill);
    model.on("change:figures", rebuild);
    return () => {
      attached.disconnect();
      theme.disconnect();
      model.off("change:data", fill);
      model.off("change:figures", rebuild);
      for (const doc of documents) doc.clear();
    };
  },
};
