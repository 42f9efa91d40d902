// The slider panel, for both of its homes. `mount` draws it and reports what the reader does.
// In a notebook Python answers (`render`), and on a saved page the page's own data does (`page`).
// scene.py describes the data.

const PATIENCE = 1500; // milliseconds without an answer before the panel says that it is not live
const NOT_LIVE = `Not live: Python is not answering, so the lists do not follow the sliders.
  If the kernel is busy, wait. If it has stopped, choose Run ▸ Run All Cells.`;
const MEASURING = "Measuring… This takes a while, once. If the kernel has stopped, run all cells.";

// A template whose values are escaped, unless they come from such templates themselves.
class Markup extends String {}
const escaped = (value) =>
  value instanceof Markup ? value
  : Array.isArray(value) ? value.map(escaped).join("")
  : String(value ?? "").replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
const html = (texts, ...values) => new Markup(String.raw({ raw: texts }, ...values.map(escaped)));

const formats = [];
function number(value, digits = 2) {
  const style = { minimumFractionDigits: digits, maximumFractionDigits: digits };
  formats[digits] ??= new Intl.NumberFormat("en", { ...style, signDisplay: "negative" });
  return (digits > 6 ? value.toExponential(2) : formats[digits].format(value)).replaceAll("-", "−");
}
const sum = (values) => values.reduce((a, b) => a + b, 0);
const least = (costs) => costs.reduce((best, cost, i) => (cost < costs[best] ? i : best), 0);
const shares = (all) => all.map((each) => (sum(all) ? each / sum(all) : 1 / all.length));

// Pieces of the picture

const bars = (rows, largest) => html`<div class="hl-bars">${rows.map(([name, value]) => html`<div>
  <span title="${name}">${name}</span><i class="hl-${value < 0 ? "down" : "up"}"
  style="--to:${50 + (50 * value) / largest}%"></i><span>${number(value)}</span></div>`)}</div>`;

const describe = ({ title, genres, popularity }, lead, mark) => html`<b>${lead}</b><span
  class="hl-title" title="${title}">${title}</span><span class="hl-mark">${mark}</span><small
  class="hl-genres" title="${genres}">${genres.replaceAll("|", ", ")}</small><small>${
  popularity < 0.01 ? "<1" : Math.round(100 * popularity)}%</small>`;

function shelved({ title, note, titles, liked }) {
  return html`<h6>${title} <span>${note}</span></h6>${titles.map((each) => {
    if (!liked) return html`<div class="hl-item">${describe(each)}</div>`;
    const chosen = liked.includes(each.row);
    return html`<button class="hl-item" data-act='{"${chosen ? "unlike" : "like"}": ${each.row}}'
      aria-pressed="${chosen}">${describe(each, chosen ? "♥" : "+")}</button>`;
  })}`;
}

function ranked(title, place, before) {
  const was = before.findIndex(({ row }) => row === title.row);
  const mark = was < 0 ? html`<b class="hl-new">new</b>`
    : was > place ? html`<b class="hl-up">▲${was - place}</b>`
    : was < place ? html`<b class="hl-down">▼${place - was}</b>` : "";
  return html`<div class="hl-item" role="listitem" tabindex="0" data-place="${place}">${
    describe(title, place + 1, mark)}</div>`;
}

function why({ title, z }, genes, names) {
  const parts = names.map((name, k) => [name, genes[k] * z[k]]).filter((_, k) => genes[k]);
  const values = parts.sort((a, b) => b[1] - a[1]).map(([, value]) => value);
  return html`<div class="hl-why" role="tooltip"><h6>Why ${title}?</h6><small>Each constituent adds
    its weight × its z-score, which makes ${number(sum(values))}.</small>
    ${bars(parts, Math.max(1e-9, ...values.map(Math.abs)))}
    <small>${genes.at(-1) ? "Re-ranking for diversity then sets the order." : ""}</small></div>`;
}

function tile({ label, meaning, decimals, minimise }, value, theirs) {
  const gain = Number((value - theirs).toFixed(decimals));
  const kind = !gain ? "same" : gain < 0 === minimise ? "up" : "down";
  return html`<div title="${meaning}"><small>${label}</small>
    <span><strong>${number(value, decimals)}</strong>
    <b class="hl-${kind}">${gain < 0 ? "" : "+"}${number(gain, decimals)}</b></span></div>`;
}

// Fills `el`, and returns the function that shows a state in it. `act` gets each change that the
// reader asks for.
function mount(el, { markup, objectives, lead, limits, constituents, genes }, act) {
  el.innerHTML = markup;
  const part = (name) => el.querySelector(`.hl-${name}`);
  const on = (name, event, handler) => part(name)?.addEventListener(event, handler);
  const [search, id, filled] = [part("search"), part("user input"), {}];
  const sliders = [...el.querySelectorAll(".hl-priority input")];
  const heaviest = genes.reduce((most, row) => Math.max(most, ...row.map(Math.abs)), 1);
  let state, plot, before;

  function fill(name, markup) {
    if (filled[name] !== String(markup)) part(name).innerHTML = filled[name] = String(markup);
  }

  function show(newState, newPlot) {
    if (newState.person !== state?.person) before = newState.top;
    else if (newState.index !== state.index) before = state.top;
    if (id && newState.user !== state?.user) id.value = newState.user;
    const { index, clicked, priorities, limit, top, shelf } = newState;
    if (shelf !== state?.shelf) fill("shelf", shelved(shelf));
    [state, plot] = [newState, newPlot];
    shares(priorities).forEach((share, k) => {
      sliders[k].value = priorities[k];
      sliders[k].nextSibling.textContent = clicked === null ? `${Math.round(100 * share)}%` : "–";
    });
    for (const toggle of el.querySelectorAll(".hl-row > [aria-pressed]")) {
      const [[key, value]] = Object.entries(JSON.parse(toggle.dataset.act));
      toggle.ariaPressed = state[key] === value;
    }
    for (const [input, value] of [[part("limit"), limit], [part("dot"), index]]) {
      if (input !== document.activeElement) input.value = value;
    }
    if (search) search.hidden = state.who === "user" && document.activeElement !== search;

    const { name, minimise, decimals } = objectives[lead];
    const bound = limit ? number(limits[limit], decimals) : "any";
    const rule = state.rule === "mean" ? "for these priorities" : "by Chebyshev";
    const within = limit ? `, ${name.toLowerCase()} ${minimise ? "≤" : "≥"} ${bound}` : "";
    const reason = clicked === null ? `best of ${number(genes.length, 0)} ${rule}${within}`
      : "chosen on the plot; move a slider to steer again";
    const [figures, strength] = [plot.hybrids[index], genes[index].at(-1)];
    fill("caption", html`<b>Hybrid ${index}</b> <span>${reason}</span>`);
    fill("bound", bound);
    fill("split", state.split);
    fill("tiles", html`${objectives.map((each, k) => tile(each, figures[k], plot.best[k]))}`);
    fill("weights", html`<h6>Weights <span>${
      strength ? `then re-ranked at strength ${number(strength)}` : ""}</span></h6>
      ${bars(constituents.map((each, k) => [each, genes[index][k]]), heaviest)}`);
    fill("list", top?.length ? html`${top.map((each, place) => ranked(each, place, before ?? []))}`
      : `<p>${top ? "There is nothing left to recommend." : "Choose a few titles that you like."}`);
    fill("error", html`${state.error}`);
    fill("plot", plot.svg);
    part("marker").setAttribute("transform", `translate(${plot.pixels[index]})`);
  }

  el.addEventListener("click", ({ target, detail }) => {
    const action = JSON.parse(target.closest("[data-act]")?.dataset.act ?? "null");
    const liking = target.closest("button.hl-item");
    if (liking || action?.who === "visitor") {
      search.hidden = false; // at once, or the next letters would go to Jupyter as shortcuts
      search.focus({ preventScroll: true });
    }
    if (liking && detail > 1) return; // a double click's second half meets another list
    if (liking) action.query = search.value = "";
    if (action) act(action);
  });
  on("priorities", "input", ({ target }) => {
    const priorities = state.priorities.with(sliders.indexOf(target), target.valueAsNumber);
    act({ priorities, clicked: null });
  });
  on("limit", "input", ({ target }) => act({ limit: target.valueAsNumber, clicked: null }));
  on("taste", "change", ({ target }) => act({ person: target.selectedIndex }));
  on("shelf", "mousedown", (event) => event.target.closest("button") && event.preventDefault());
  on("search", "input", () => act({ query: search.value }));
  on("search", "keydown", ({ key, isComposing }) => {
    if (key !== "Enter" || isComposing || !search.value.trim()) return;
    act({ take: search.value, query: "" });
    search.value = "";
  });
  function changeUser() {
    if (id.value !== state.user) act({ user: id.value.trim() });
    id.value = state.user; // the box always names the user whose lists are shown
  }
  on("user", "keydown", ({ key }) => key === "Enter" && changeUser());
  on("user", "focusout", changeUser);

  on("plot", "click", ({ clientX, clientY }) => {
    const matrix = part("plot svg").getScreenCTM().inverse();
    const at = new DOMPoint(clientX, clientY).matrixTransform(matrix);
    const distances = plot.pixels.map(([x, y]) => Math.hypot(x - at.x, y - at.y));
    if (distances[least(distances)] < 20) act({ clicked: least(distances) });
  });
  on("dot", "input", ({ target }) => act({ clicked: target.valueAsNumber }));

  function explain(row) {
    part("why")?.remove();
    const title = state.top?.[row?.dataset.place];
    if (title) row.insertAdjacentHTML("beforeend", why(title, genes[state.index], constituents));
  }
  on("list", "pointerover", ({ target }) => explain(target.closest(".hl-item")));
  on("list", "pointerleave", () => explain(part("list :focus")));
  on("list", "focusin", ({ target }) => explain(target));
  on("list", "focusout", () => explain());
  on("list", "keydown", ({ key }) => key === "Escape" && explain());
  return show;
}

// On a page

function page(el, { outline, plots, scaled, tastes, state }) {
  const { objectives, lead, limits } = outline;
  // The same as Frontier.select.
  function select({ priorities, rule, limit }) {
    const [weights, sign] = [shares(priorities), objectives[lead].minimise ? -1 : 1];
    return least(scaled.map((row, i) => {
      if (sign * plots.validation.hybrids[i][lead] < sign * limits[limit]) return Infinity;
      if (rule === "mean") return -row.reduce((total, value, k) => total + value * weights[k], 0);
      const shortfalls = row.map((value, k) => (1 - value) * weights[k]);
      return Math.max(...shortfalls) + 1e-6 * sum(shortfalls);
    }));
  }
  function act(action) {
    Object.assign(state, action);
    const index = state.clicked ?? select(state);
    const { shelf, lists, titles } = tastes[state.person];
    show({ ...state, index, shelf, top: lists[index].map((i) => titles[i]) }, plots[state.split]);
  }
  const show = mount(el, outline, act);
  act({ person: 0 });
}

// In a notebook

// The panel as a PNG in base 64, drawn afresh at a fixed width, for the notebook to keep.
async function picture(model) {
  const root = document.createElement("div");
  root.className = "hybridlib-panel hl-picture";
  root.innerHTML = `<div class="hl-grid"></div>`;
  mount(root.firstChild, model.get("outline"))(model.get("state"), model.get("plot"));
  for (const input of root.querySelectorAll("input")) input.setAttribute("value", input.value);
  const { offsetWidth: width, offsetHeight: height } = document.body.appendChild(root);
  root.remove();
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg"
    width="${width}" height="${height}"><style>${escaped(model.get("_css"))}</style>
    <foreignObject width="100%" height="100%">${new XMLSerializer().serializeToString(root)}
    </foreignObject></svg>`)}`;
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0);
  return canvas.toDataURL().split(",")[1];
}

// JupyterLab would take the arrow keys for itself. On a button, its shortcuts can stay.
const claimKeys = ({ target }) =>
  target.toggleAttribute("data-lm-suppress-shortcuts", !target.matches("button"));

function render({ model, el }) {
  let waiting, resting, greeted;
  const draw = mount(el, model.get("outline"), ask);
  const notify = (text) => (el.querySelector(".hl-notice").textContent = text);
  const grid = () => el.closest(".hl-grid");
  const keep = async () => model.send({ picture: await picture(model) });
  async function ask(action = {}) { // if sending fails, the timer tells the reader
    const slow = action.split === "test";
    waiting ??= setTimeout(notify, slow ? 0 : PATIENCE, slow ? MEASURING : NOT_LIVE);
    model.send(action);
  }
  function show() {
    draw(model.get("state"), model.get("plot"));
    clearTimeout(resting);
    if (greeted) resting = setTimeout(keep, 1000);
  }
  model.on("change:state", show);
  model.on("comm_live_update", () => ask());
  model.on("msg:custom", ({ pictured }) => {
    waiting = void clearTimeout(waiting);
    notify("");
    if (!greeted && !pictured) {
      // A new panel. Run All has gone on to the last cell, so bring the reader back.
      keep();
      const editing = document.activeElement?.isContentEditable;
      if (!editing) setTimeout(() => grid()?.scrollIntoView({ block: "nearest" }), 300);
    }
    greeted = true;
  });

  // The sliders are drawn apart from this widget, and may come later.
  const watching = setInterval(() => {
    if (model.widget_manager?.kernel === null) notify(NOT_LIVE);
    grid()?.addEventListener("focusin", claimKeys);
    grid()?.querySelectorAll(".noUi-handle, .ui-slider-handle").forEach((handle, k) => {
      if (handle.ariaLabel) return;
      Object.assign(handle, { role: "slider", ariaLabel: model.get("outline").objectives[k].name });
      for (const name of ["pointerdown", "keydown"]) {
        handle.closest(".widget-slider").addEventListener(name, () => ask(), true);
      }
    });
  }, 200);
  show();
  ask();
  return () => [watching, waiting, resting].forEach(clearTimeout);
}

export default { render };
