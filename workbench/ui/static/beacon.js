// Brings a widget beside this one into view. A board takes its time to be drawn, so this follows
// it while it grows, until the user does anything.

const FOLLOW_MS = 5000;

function bringIntoView(element) {
  const scroll = () => element.scrollIntoView({ block: element.offsetHeight > innerHeight * 0.7 ? "start" : "nearest" });
  const growth = new ResizeObserver(scroll);
  growth.observe(element);
  setTimeout(() => growth.disconnect(), FOLLOW_MS);
  for (const type of ["pointerdown", "wheel", "keydown"]) {
    document.addEventListener(type, () => growth.disconnect(), { once: true, capture: true });
  }
}

export default {
  render({ model, el }) {
    const call = () => {
      const isFirst = model.get("call")[1] === "first";
      bringIntoView(isFirst ? el.parentElement.firstElementChild : el.previousElementSibling);
    };
    model.on("change:call", call);
    return () => model.off("change:call", call);
  },
};
