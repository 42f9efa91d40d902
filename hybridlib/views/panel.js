// The slider panel, for both of its homes. `mount` draws it and reports what the reader does.
// In a notebook Python answers (`render`), and on a saved page the page's own data does (`page`).
// scene.py describes the data.

const VIRIDIS = ["#482475", "#3b528b", "#2a788e", "#1fa088", "#4ec36b", "#a5db36", "#e5e419"];
const PATIENCE = 1500; // milliseconds without an answer before the panel says that it is not live

// A template whose values are escaped, unless they come from such templates themselves.
class Markup extends String {}
const escaped = (value) =>
  value instanceof Markup ? value
  : Array.isArray(value) ? value.map(escaped).join("")
  : String(value ?? "").replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
const html = (texts, ...values) => new Markup(String.raw({ raw: texts }, ...values.map(escaped)));

const formats = [];
function number(value, digits = 2) {
  if (digits > 6 && Math.abs(value) < 1e-3) return value.toExponential(2).replaceAll("-", "−");
  formats[digits] ??= new Intl.NumberFormat("en", {
    minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay: "negative",
  });
  return formats[digits].format(value).replace("-", "−");
}
const signed = (value, digits) => (value < 0 ? "−" : "+") + number(Math.abs(value), digits);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const extent = (rows, k) =>
  rows.reduce(([a, b], row) => [Math.min(a, row[k]), Math.max(b, row[k])], [Infinity, -Infinity]);
const leastBy = (rows, cost) => {
  const costs = rows.map(cost);
  return costs.reduce((best, each, i) => (each < costs[best] ? i : best), 0);
};
const shares = (priorities) =>
  priorities.map((each) => (sum(priorities) ? each / sum(priorities) : 1 / priorities.length));

// Pieces of the picture

const heading = (title, note) =>
  html`<div class="hl-heading"><b>${title}</b> <span>${note}</span></div>`;

const button = (text, action, title) =>
  html`<button type="button" data-act="${JSON.stringify(action)}" title="${title}">${text}</button>`;

const toggles = (key, choices) => html`<span class="hl-toggles" data-key="${key}">${
  choices.map(([text, value, title]) => button(text, { [key]: value }, title))}</span>`;

function bars(rows, largest, bothWays) {
  const zero = bothWays ? 50 : 0;
  return html`<div class="hl-bars">${rows.map(([name, value]) => {
    const width = (Math.abs(value) / largest) * (100 - zero);
    return html`<div><span title="${name}">${name}</span><span class="hl-track"><i
      class="hl-${value < 0 ? "down" : "up"}" style="left:${value < 0 ? zero - width : zero}%;
      width:${width}%"></i></span><span>${number(value)}</span></div>`;
  })}</div>`;
}

function describe({ title, genres, popularity: share }, lead, mark) {
  return html`<span class="hl-rank">${lead}</span><span class="hl-item-title" title="${title}">${
    title}</span><span class="hl-mark">${mark}</span><small>${genres.replaceAll("|", ", ")}</small>
    <span class="hl-share">${share < 0.01 ? "<1" : Math.round(100 * share)}%</span>`;
}

function shelf({ title, note, titles, liked, empty }) {
  const rows = titles.map((each) => {
    if (!liked) return html`<div class="hl-item">${describe(each)}</div>`;
    const chosen = liked.includes(each.row);
    const action = { [chosen ? "unlike" : "like"]: each.row, query: "" };
    return html`<button type="button" class="hl-item" data-act="${JSON.stringify(action)}"
      aria-pressed="${chosen}">${describe(each, chosen ? "♥" : "+")}</button>`;
  });
  return html`${heading(title, note)}${rows.length ? rows : html`<p>${empty}</p>`}`;
}

function topTen(top, before) {
  const rows = (top ?? []).map((each, place) => {
    const was = before.findIndex(({ row }) => row === each.row);
    const mark = was < 0 ? html`<span class="hl-new">new</span>`
      : was > place ? html`<span class="hl-up">▲${was - place}</span>`
      : was < place ? html`<span class="hl-down">▼${place - was}</span>` : "";
    return html`<div class="hl-item" role="listitem" tabindex="0" data-place="${place}">${
      describe(each, place + 1, mark)}</div>`;
  });
  const empty = top ? "There is nothing left to recommend." : "Choose a few titles that you like.";
  return html`<small>rated by</small>${heading("Top ten", "point to see why")}${
    rows.length ? html`<div role="list">${rows}</div>` : html`<p>${empty}</p>`}`;
}

function why({ title, z }, genes, names) {
  const parts = names.map((name, k) => [name, genes[k] * z[k]]).filter((_, k) => genes[k]);
  parts.sort((a, b) => b[1] - a[1]);
  const values = parts.map(([, value]) => value);
  return html`<div class="hl-why" role="tooltip">${
    heading(`Why ${title}?`)}<small>Each constituent adds its weight × its z-score, which
    makes ${number(sum(values))}.</small>${
    bars(parts, Math.max(1e-9, ...values.map(Math.abs)), true)}${
    genes.at(-1) ? html`<small>Re-ranking for diversity then sets the order.</small>` : ""}</div>`;
}

function tiles({ objectives, best, sampled }, plot, { index, split }) {
  const theirs = plot.methods.find(([name]) => name === best)[1];
  return html`<div class="hl-tiles">${objectives.map((each, k) => {
    const value = plot.hybrids[index][k];
    const gain = Number((value - theirs[k]).toFixed(each.decimals));
    const kind = !gain ? "same" : gain < 0 === each.minimise ? "up" : "down";
    return html`<div title="${each.meaning}"><small>${each.label}</small><span><b>${
      number(value, each.decimals)}</b> <span class="hl-${kind}">${
      signed(gain, each.decimals)}</span></span></div>`;
  })}</div><small>Means on the ${split} split, and differences from ${best}, the most accurate
    constituent. <b>${sampled}</b></small>`;
}

function ticks([low, high]) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = unit * [1, 2, 5, 10].find((each) => (high - low) / (unit * each) <= 5.5);
  const first = Math.ceil(low / step);
  const digits = Math.min(20, Math.max(0, -Math.floor(Math.log10(step) + 1e-9)));
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, i) => (first + i) * step)
    .map((value) => [value, number(value, digits)]);
}

// The plot, with the pixels of each hybrid. The ring has its own layer, so moving it is cheap.
function frontier({ objectives, order, size: [width, height], constituents }, plot, plane) {
  const [up, ...others] = order;
  const [across] = others.splice(plane, 1);
  const { ranges: [xs, ys], names } = plot.planes[plane];
  const x = (value) => +((width * (value - xs[0])) / (xs[1] - xs[0])).toFixed(1);
  const y = (value) => +((height * (ys[1] - value)) / (ys[1] - ys[0])).toFixed(1);
  const pixels = plot.hybrids.map((row) => [x(row[across]), y(row[up])]);
  const text = (left, top, words, anchor = "middle", kind = "") =>
    html`<text x="${left}" y="${top}" text-anchor="${anchor}" class="${kind}">${words}</text>`;
  const symbol = (left, top, constituent) => constituent
    ? html`<path class="hl-constituent" d="M${left} ${top}m0-5l5 5-5 5-5-5z"/>`
    : html`<path class="hl-baseline" d="M${left} ${top}m-3.5-3.5h7v7h-7z"/>`;

  const third = objectives[others[0]];
  const [low, high] = extent(plot.hybrids, others[0] ?? up);
  const shade = (share) => {
    const at = Math.min(share, 0.999) * (VIRIDIS.length - 1);
    const [a, b] = VIRIDIS.slice(Math.floor(at));
    return `color-mix(in srgb,${b} ${Math.round(100 * (at % 1))}%,${a})`;
  };
  const dots = pixels.map(([cx, cy], i) => html`<circle cx="${cx}" cy="${cy}" r="${
    pixels.length < 600 ? 3.6 : 2.6}" style="fill:${
    third ? shade((plot.hybrids[i][others[0]] - low) / (high - low || 1)) : "var(--blue)"}"/>`);
  const marks = names.map(([name, [left, top, nameX, nameY, edgeX, edgeY]], i) => html`<path
    class="hl-leader" d="M${left} ${top}L${edgeX} ${edgeY}"/>${
    symbol(left, top, i < constituents.length)}${text(nameX, nameY + 4, name, "middle", "hl-name")}`);
  const margin = 26 + 6.5 * Math.max(3, ...ticks(ys).map(([, label]) => label.length));
  const box = `${-margin} -6 ${width + margin + 6} ${height + 44}`;
  const markup = html`<div class="hl-layers"><svg viewBox="${box}" aria-hidden="true">${
    ticks(xs).map(([at, label]) => html`<path class="hl-rule" d="M${x(at)} 0V${height}"/>${
      text(x(at), height + 16, label)}`)}${
    ticks(ys).map(([at, label]) => html`<path class="hl-rule" d="M0 ${y(at)}H${width}"/>${
      text(-5, y(at) + 4, label, "end")}`)}
    <path class="hl-leader" d="M0 0V${height}H${width}"/>
    ${text(width / 2, height + 33, objectives[across].label, "middle", "hl-axis")}
    <g transform="rotate(-90)">${
      text(-height / 2, 12 - margin, objectives[up].label, "middle", "hl-axis")}</g>
    ${dots}${marks}</svg><svg viewBox="${box}" aria-hidden="true"><rect class="hl-shade"
    width="${width}"/><g class="hl-marker"><circle r="8"/><circle r="8"/></g></svg></div>
    <small><span>◆ constituents ${names.length > constituents.length ? "□ baselines" : ""}</span>${
    third && html`<span>${third.label} ${number(low, third.decimals)} <i style="background:
      linear-gradient(90deg,${VIRIDIS.join()})"></i> ${number(high, third.decimals)}</span>`}</small>`;
  return { markup, pixels, y };
}

// The panel

// Fills `el`, and returns the function that shows a state in it. `act` gets each change that the
// reader asks for. With `tastes`, those take the place of users and visitors.
function mount(el, outline, act, tastes) {
  const { objectives, order, constituents, genes } = outline;
  const lead = objectives[order[0]];
  const [worst, best] = lead.minimise ? lead.range.toReversed() : lead.range;
  const weights = genes.flatMap((row) => row.slice(0, -1));
  const heaviest = weights.reduce((most, each) => Math.max(most, Math.abs(each)), 1);
  const bothWays = weights.some((each) => each < 0);
  const options = (names) => names.map((name) => html`<option>${name}</option>`);
  el.innerHTML = html`
    <div class="hl-notice" role="status"></div>
    <div class="hl-presets hl-row">${heading("Priorities")}<span>${
      outline.presets.map(([name, priorities]) => button(
        name, { priorities, rule: "mean", limit: null, clicked: null },
        objectives.map((each, k) => `${each.name} ${number(100 * priorities[k], 0)}%`).join(", "),
      ))}</span></div>
    <div class="hl-names">${objectives.map((each) => html`<span title="${each.label}: ${
      each.meaning}">${each.name}${each.minimise ? " ↓" : ""}</span>`)}</div>
    <div class="hl-shares"></div>
    <div class="hl-results">
      <div class="hl-hybrid">
        <div class="hl-row"><div class="hl-caption" aria-live="polite"></div>
          <button type="button" class="hl-more" aria-expanded="false">Options</button></div>
        <div class="hl-options" hidden="">
          <div class="hl-row">Rule ${toggles("rule", [
            ["Weighted mean", "mean", "The paper's rule"],
            ["Chebyshev", "chebyshev", "Reaches hybrids that no weighted mean does"]])}</div>
          <label class="hl-row">${lead.name} at ${lead.minimise ? "most" : "least"}
            <input type="range" class="hl-limit" value="0"/><output></output></label>
          ${order.length > 2 ? html`<label class="hl-row">Across the plot <select class="hl-across">${
            options(order.slice(1).map((k) => objectives[k].name))}</select></label>` : ""}
          ${tastes ? "" : html`<div class="hl-row">Baselines ${
            toggles("baselines", [["Hide", false], ["Show", true]])}</div>`}
        </div>
        <div class="hl-scores"></div>
      </div>
      <div class="hl-top"></div>
      <div class="hl-person"><div class="hl-row">${heading("Recommend to")}${tastes
        ? html`<select class="hl-taste" aria-label="Recommend to">${options(tastes)}</select>`
        : html`${toggles("who", [["A user", "user"], ["You", "visitor"]])}
          <span class="hl-user hl-row"><input type="text" aria-label="User id" placeholder="id"/>${
            button("Another user", { another: true })}</span>
          <input type="text" class="hl-search" aria-label="Search for a title that you like"
            placeholder="Search for a title that you like"/>`}</div>
        <div class="hl-error" role="alert"></div></div>
      <div class="hl-shelf"></div>
    </div>
    <div class="hl-map">
      <div class="hl-row">${heading("Frontier", "click a dot")}${
        toggles("split", [["Validation", "validation", "The figures that selection uses"],
          ["Test", "test", "Held-out figures, never used to select"]])}</div>
      <div class="hl-plot" tabindex="0" role="application"
        aria-label="The frontier. The arrow keys choose a hybrid, and Shift takes longer steps."></div>
      <div class="hl-weights"></div>
    </div>`;

  const part = (name) => el.querySelector(`.hl-${name}`);
  const on = (name, event, handler) => part(name)?.addEventListener(event, handler);
  const filled = {};
  function fill(name, markup) {
    if (filled[name] === String(markup)) return;
    part(name).innerHTML = filled[name] = String(markup);
  }
  const search = part("search");
  let state, plot, drawn, cursor, before, plane = 0;

  function show(newState = state, newPlot = plot) {
    if (newState.of !== state?.of) before = newState.top;
    else if (newState.index !== state.index) before = state.top;
    const id = part("user input");
    if (id && newState.user !== state?.user) id.value = newState.user;
    state = newState;
    if (newPlot !== plot || !drawn) {
      drawn = frontier(outline, (plot = newPlot), plane);
      fill("plot", drawn.markup);
    }
    const { index, clicked, limit } = state;
    if (clicked === null) cursor = undefined;
    part("marker").style.transform = `translate(${drawn.pixels[index].join("px,")}px)`;
    const edge = limit === null || state.split === "test" ? null : drawn.y(limit);
    const [from, to] = edge === null ? [0, 0] : lead.minimise ? [0, edge] : [edge, outline.size[1]];
    part("shade").setAttribute("y", from);
    part("shade").setAttribute("height", to - from);
    const bound = limit === null ? "" : number(limit, lead.decimals);
    part("options output").textContent = bound || "any";
    if (document.activeElement !== part("limit")) {
      part("limit").value = limit === null ? 0 : (100 * (limit - worst)) / (best - worst);
    }

    const reason = clicked !== null ? "chosen on the plot; move a slider to steer again"
      : `best of ${number(genes.length, 0)} ${
        state.rule === "mean" ? "for these priorities" : "by Chebyshev"}${
        bound && `, ${lead.name.toLowerCase()} ${lead.minimise ? "≤" : "≥"} ${bound}`}`;
    fill("caption", heading(`Hybrid ${index}`, reason));
    fill("shares", html`${shares(state.priorities).map((share) =>
      html`<b>${clicked === null ? `${Math.round(100 * share)}%` : "–"}</b>`)}`);
    fill("scores", tiles(outline, plot, state));
    const strength = genes[index].at(-1);
    fill("weights", html`${
      heading("Weights", strength ? `then re-ranked at strength ${number(strength)}` : "")}${
      bars(constituents.map((name, k) => [name, genes[index][k]]), heaviest, bothWays)}`);
    fill("top", topTen(state.top, before ?? []));
    fill("shelf", shelf(state.shelf));
    fill("error", html`${state.error}`);
    showWho(document.activeElement === search ? "visitor" : state.who);
  }

  function showWho(who) {
    for (const each of el.querySelectorAll(".hl-toggles button")) {
      const { key } = each.parentNode.dataset;
      each.setAttribute("aria-pressed", JSON.parse(each.dataset.act)[key] === { ...state, who }[key]);
    }
    if (!search) return;
    search.hidden = who !== "visitor";
    part("user").hidden = who === "visitor";
  }

  el.addEventListener("click", (event) => {
    const action = JSON.parse(event.target.closest("[data-act]")?.dataset.act ?? "null");
    if (!action) return;
    const liking = "query" in action;
    if (liking || action.who === "visitor") {
      // At once, or the next letters would go to Jupyter as shortcuts.
      showWho("visitor");
      search.focus({ preventScroll: true });
    } else if (action.who) search.blur();
    if (liking && event.detail > 1) return; // a double click's second half meets another list
    if (liking) search.value = "";
    act(action);
  });
  on("shelf", "mousedown", (event) => event.target.closest("button") && event.preventDefault());
  on("search", "input", () => act({ query: search.value }));
  on("search", "keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !search.value.trim()) return;
    act({ take: search.value, query: "" });
    search.value = "";
  });
  function changeUser({ target }) {
    if (target.value !== state.user) act({ user: target.value.trim() });
    target.value = state.user; // the box always names the user whose lists are shown
  }
  on("user input", "keydown", (event) => event.key === "Enter" && changeUser(event));
  on("user input", "blur", changeUser);
  on("taste", "change", ({ target }) => act({ taste: target.selectedIndex }));
  on("more", "click", ({ target }) => {
    target.setAttribute("aria-expanded", !part("options").toggleAttribute("hidden"));
  });
  on("across", "change", ({ target }) => {
    [plane, drawn] = [target.selectedIndex, null];
    show();
  });
  on("limit", "input", ({ target }) => {
    const limit = best - (1 - target.value / 100) * (best - worst);
    act({ limit: Number(target.value) ? limit : null, clicked: null });
  });

  function nearest({ clientX, clientY }) {
    const matrix = part("plot svg").getScreenCTM().inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(matrix);
    const distance = ([left, top]) => Math.hypot(left - x, top - y);
    const index = leastBy(drawn.pixels, distance);
    return distance(drawn.pixels[index]) < 20 ? index : null;
  }
  on("plot", "click", (event) => {
    if (nearest(event) !== null) act({ clicked: (cursor = nearest(event)) });
  });
  on("plot", "pointermove", (event) => {
    const figures = plot.hybrids[nearest(event)]?.map(
      (value, k) => `${objectives[k].label}: ${number(value, objectives[k].decimals)}`);
    part("plot").title = figures?.join("\n") ?? "";
  });
  on("plot", "keydown", (event) => {
    const way = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };
    if (!way[event.key]) return;
    event.preventDefault();
    const [[axis, sign], { pixels }] = [way[event.key], drawn];
    const line = [...pixels.keys()].sort((a, b) => sign * (pixels[a][axis] - pixels[b][axis] || a - b));
    const next = line.indexOf(cursor ?? state.index) + (event.shiftKey ? 25 : 1);
    act({ clicked: (cursor = line[next] ?? line.at(-1)) });
  });

  function explain(row) {
    part("why")?.remove();
    const title = state.top?.[row?.dataset.place];
    if (title) row.insertAdjacentHTML("beforeend", why(title, genes[state.index], constituents));
  }
  for (const name of ["pointerover", "focusin"]) {
    on("top", name, ({ target }) => explain(target.closest("[data-place]")));
  }
  on("top", "pointerleave", () => explain(part("top :focus")));
  on("top", "focusout", () => explain());
  on("top", "keydown", ({ key }) => key === "Escape" && explain());
  return show;
}

// The panel with the browser's own sliders, where there are no ipywidgets.
function standalone(root, outline, act, tastes) {
  root.innerHTML = html`<div class="hl-grid"><div class="hl-sliders">${outline.objectives.map(
    ({ name }) => html`<input type="range" max="1" step="0.01" aria-label="${name}"/>`,
  )}</div><div class="hl-drawing"></div></div>`;
  const sliders = [...root.querySelectorAll("input")];
  const show = mount(root.querySelector(".hl-drawing"), outline, act, tastes);
  return (state, plot) => {
    sliders.forEach((slider, k) => {
      slider.value = state.priorities[k];
      slider.oninput = () => act({
        priorities: state.priorities.map((old, i) => (i === k ? Number(slider.value) : old)),
        clicked: null,
      });
    });
    show(state, plot);
  };
}

// On a page

// The same as Frontier.select.
function selector({ objectives, order: [lead] }, points) {
  const signs = objectives.map(({ minimise }) => (minimise ? -1 : 1));
  const turned = points.map((row) => row.map((value, k) => value * signs[k]));
  const extents = signs.map((_, k) => extent(turned, k));
  const scaled = turned.map((row) =>
    extents.map(([low, high], k) => 1 - (high - row[k]) / (high - low || 1)));
  return ({ priorities, rule, limit }) => {
    const weights = shares(priorities);
    return leastBy(scaled, (row, i) => {
      if (limit !== null && turned[i][lead] < limit * signs[lead]) return Infinity;
      if (rule === "mean") return -row.reduce((total, value, k) => total + value * weights[k], 0);
      const shortfalls = row.map((value, k) => (1 - value) * weights[k]);
      return Math.max(...shortfalls) + 1e-6 * sum(shortfalls);
    });
  };
}

function page(root, { outline, plots, tastes, state: opening }) {
  const select = selector(outline, plots.validation.hybrids);
  const show = standalone(root, outline, act, tastes.map(({ name }) => name));
  const state = { rule: "mean", limit: null, clicked: null, split: "validation", taste: 0 };
  function act(action) {
    Object.assign(state, action);
    const index = state.clicked ?? select(state);
    const { likes, lists, titles } = tastes[state.taste];
    const shelf = { title: "Likes", note: "an example, not a real user", titles: likes };
    const top = lists[index].map((position) => titles[position]);
    show({ ...state, index, top, shelf, of: state.taste }, plots[state.split]);
  }
  act(opening);
}

// In a notebook

// The panel as a PNG in base 64, drawn afresh at a fixed width, for the notebook to keep.
async function picture(model) {
  const root = document.createElement("div");
  root.className = "hybridlib-panel hl-picture";
  standalone(root, model.get("outline"))(model.get("state"), model.get("plot"));
  for (const input of root.querySelectorAll("input")) input.setAttribute("value", input.value);
  document.body.append(root);
  const { offsetWidth: width, offsetHeight: height } = root;
  root.remove();
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(html`<svg xmlns="http://www.w3.org/2000/svg"
    width="${width}" height="${height}"><style>${model.get("_css")}</style><foreignObject
    width="100%" height="100%">${new Markup(new XMLSerializer().serializeToString(root))
    }</foreignObject></svg>`)}`;
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0);
  return canvas.toDataURL().split(",")[1];
}

function render({ model, el }) {
  const outline = model.get("outline");
  let root, waiting, resting, greeted;
  function notify(text) {
    el.querySelector(".hl-notice").textContent = text;
    el.parentNode?.classList.toggle("hl-stale", Boolean(text));
  }
  const notLive = () => notify(
    "Not live: Python is not answering, so the lists do not follow the sliders. " +
    "If the kernel is busy, wait. If it has stopped, choose Run ▸ Run All Cells.");

  function ask(action = {}) {
    const slow = action.split === "test" || action.baselines;
    if (slow) notify("Measuring… This takes a while, once. If the kernel has stopped, run all cells.");
    waiting ??= setTimeout(slow ? () => {} : notLive, PATIENCE);
    try {
      model.send(action);
    } catch {
      notLive();
    }
  }
  const draw = mount(el, outline, ask);
  const keep = async () => model.send({ picture: await picture(model) });
  function show() {
    draw(model.get("state"), model.get("plot"));
    clearTimeout(resting);
    if (greeted) resting = setTimeout(keep, 1000);
  }
  model.on("change:state", show);
  model.on("msg:custom", ({ pictured }) => {
    waiting = void clearTimeout(waiting);
    notify("");
    if (greeted) return;
    greeted = true;
    if (pictured) return;
    // A new panel. Run All has gone on to the last cell, so bring the reader back.
    keep();
    const editing = document.activeElement?.isContentEditable;
    if (!editing) setTimeout(() => root?.scrollIntoView({ block: "nearest" }), 300);
  });

  // The sliders are drawn apart from this widget, and may come later.
  function watch() {
    if (model.widget_manager?.kernel === null) notLive();
    if (!root && (root = el.closest(".hybridlib-panel"))) {
      root.dataset.lmSuppressShortcuts = "true";
      for (const name of ["pointerdown", "keydown"]) {
        root.addEventListener(name, ({ target }) => target.closest(".hl-sliders") && ask(), true);
      }
    }
    root?.querySelectorAll(".noUi-handle, .ui-slider-handle").forEach((handle, k) => {
      if (handle.hasAttribute("aria-label")) return;
      handle.setAttribute("role", "slider");
      handle.setAttribute("aria-label", outline.objectives[k].name);
    });
  }
  const watching = setInterval(watch, 200);
  model.on("comm_live_update", () => ask());
  show();
  ask();
  return () => [watching, waiting, resting].forEach(clearTimeout);
}

export default { render };
