// The browser's half of live.py.

function render({ model, el }) {
  const keyed = () => [...el.querySelectorAll("[data-key]")];
  const calm = matchMedia("(prefers-reduced-motion: reduce)");

  // Elements that keep their data-key glide from their old place to the new one.
  function draw() {
    const before = new Map(keyed().map((row) => [row.dataset.key, row.offsetTop]));
    el.innerHTML = model.get("html");
    restyle();
    if (calm.matches) return;
    for (const row of keyed()) {
      const shift = before.get(row.dataset.key) - row.offsetTop;
      if (!shift) continue;
      const path = { transform: [`translateY(${shift}px)`, "none"] };
      row.animate(path, { duration: 180, easing: "ease-out" });
    }
  }

  function restyle() {
    for (const [name, value] of Object.entries(model.get("variables"))) {
      el.lastElementChild?.style.setProperty(`--${name}`, value);
    }
  }

  el.addEventListener("click", (event) => {
    const target = event.target.closest("[data-value]");
    if (target) model.send({ value: Number(target.dataset.value) });
  });
  model.on("change:html", draw);
  model.on("change:variables", restyle);
  draw();
}

export default { render };
