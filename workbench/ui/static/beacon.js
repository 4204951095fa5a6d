// Brings the widget before this one into view, once its board has had time to be drawn.

const BOARD_DELAY_MS = 500;

export default {
  render({ model, el }) {
    const scroll = () => el.previousElementSibling?.scrollIntoView({ block: "nearest" });
    const soon = () => setTimeout(scroll, BOARD_DELAY_MS);
    model.on("change:calls", soon);
    return () => model.off("change:calls", soon);
  },
};
