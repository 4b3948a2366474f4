// Runs laid out over two parameters, and coloured by a result.

/** With more values than this, a parameter is cut into ranges. */
const mostGridValues = 40;
const gridRanges = 16;

/** From pale to dark, so that the order shows without colour too. */
const gridColours = [
  [255, 246, 214],
  [253, 200, 110],
  [238, 124, 60],
  [186, 48, 58],
  [92, 20, 70],
];

const variedColumns = columnsOf("parameter").filter(({ place }) =>
  runs.some((run) => run.cells[place] !== runs[0].cells[place]),
);
const gridAxes = [
  ...new Set([...variedColumns, ...columnsOf("run", "parameter", "result", "status")]),
];
const gridMeasures = columnsOf("parameter", "result").filter((column) => column.numeric);

/** Against one parameter, names go down the side only if they repeat, as with a varied key. */
function firstDownAxis() {
  const namesRepeat = runs.some((run) => run.key !== cellOf(run, "run"));
  return variedColumns.length > (namesRepeat ? 0 : 1) ? gridAxes[1] : undefined;
}

/**
 * Of runs that all have a value, each gives those whose mean a cell shows.
 * @type {Record<string, (list: Run[], place: number) => Run[]>}
 */
const summaries = {
  greatest: (list, place) => [list.reduce((a, b) => (b.numbers[place] > a.numbers[place] ? b : a))],
  least: (list, place) => [list.reduce((a, b) => (b.numbers[place] < a.numbers[place] ? b : a))],
  mean: (list) => list,
};

/** @typedef {{all: Run[], shown: Run[], value: number, text: string}} GridCell */

/** @param {number} share From 0 to 1. */
function colourAt(share) {
  const place = share * (gridColours.length - 1);
  const low = Math.min(Math.floor(place), gridColours.length - 2);
  const parts = gridColours[low].map(
    (part, index) => part + (gridColours[low + 1][index] - part) * (place - low),
  );
  return `rgb(${parts.map(Math.round).join(", ")})`;
}

/**
 * The headings along one side, and which of them a run comes under. With no column there is one.
 * @param {Run[]} list @param {Column | undefined} column
 * @returns {{labels: string[], indexOf: (run: Run) => number}}
 */
function axisOf(list, column) {
  if (!column) return { labels: [""], indexOf: () => 0 };
  const { place } = column;
  const values = valuesOf(list, column);
  if (values.length <= mostGridValues) {
    const labels = values.map((value) => value || "none");
    return { labels, indexOf: (run) => values.indexOf(run.cells[place]) };
  }
  const known = values.filter(Boolean);
  const share = Math.ceil(known.length / gridRanges);
  const labels = [];
  for (let first = 0; first < known.length; first += share) {
    labels.push(`${known[first]} to ${known[Math.min(first + share, known.length) - 1]}`);
  }
  const indices = new Map(known.map((value, index) => [value, Math.floor(index / share)]));
  if (known.length < values.length) indices.set("", labels.push("none") - 1);
  return { labels, indexOf: (run) => indices.get(run.cells[place]) || 0 };
}

/**
 * The value is NaN if none of the runs has one.
 * @param {Run[]} all @param {Column | undefined} column @param {string} summary
 * @returns {GridCell}
 */
function summaryOf(all, column, summary) {
  const known = column ? all.filter((run) => !isNaN(run.numbers[column.place])) : [];
  if (!column || known.length === 0) {
    const failed = all.every((run) => cellOf(run, "status") === "failed");
    return { all, shown: all, value: NaN, text: failed ? "failed" : "–" };
  }
  const shown = summaries[summary](known, column.place);
  const value = shown.reduce((sum, run) => sum + run.numbers[column.place], 0) / shown.length;
  const mean = Math.abs(value) < 1000 ? String(Number(value.toPrecision(4))) : value.toFixed(0);
  const number = shown.length === 1 ? shown[0].cells[column.place] : mean;
  return { all, shown, value, text: number + uncertaintyMark(shown, column) };
}

/** @param {GridCell} cell @param {number} share */
function gridCellOf({ all, shown, value, text }, share) {
  if (all.length === 0) return make("td", {});
  const names = shown.slice(0, mostStaged).map((run) => run.key);
  if (all.length > names.length) names.push(`(${shown.length} of the cell's ${all.length} runs)`);
  const button = make("button", { title: names.join("\n") }, text);
  button.classList.toggle("bad", text === "failed");
  button.addEventListener("click", () => chooseRuns(shown, !shown.some(isStaged), button));
  if (!isNaN(value)) {
    Object.assign(button.style, {
      background: colourAt(share),
      color: share > 0.62 ? "#fff" : "#111",
    });
  }
  return make("td", {}, standingFor(button, shown));
}

/** @param {Column | undefined} column */
function axisNameOf(column) {
  return column ? labelOf(column) + (column.unit ? ` [${column.unit}]` : "") : "";
}

/** @param {GridCell[]} known From least to greatest. @param {Column | undefined} colour */
function showLegend(known, colour) {
  byId("legend").hidden = known.length === 0;
  if (known.length === 0) return;
  const ramp = make("i", {});
  const stops = gridColours.map((parts) => `rgb(${parts.join(", ")})`);
  ramp.style.background = `linear-gradient(to right, ${stops.join(", ")})`;
  const scale = make("span", {}, known[0].text, ramp, known[known.length - 1].text);
  byId("legend").replaceChildren(make("strong", {}, axisNameOf(colour)), scale);
}

/**
 * @param {Run[]} list
 * @param {{across?: Column, down?: Column, colour?: Column, summary: string}} layout
 */
function showGrid(list, { across, down, colour, summary }) {
  const [x, y] = [axisOf(list, across), axisOf(list, down)];
  /** @type {Run[][][]} */
  const groups = y.labels.map(() => x.labels.map(() => []));
  for (const run of list) groups[y.indexOf(run)][x.indexOf(run)].push(run);
  const cells = groups.map((row) => row.map((group) => summaryOf(group, colour, summary)));
  const known = cells.flat().filter(({ value }) => !isNaN(value));
  known.sort((a, b) => a.value - b.value);
  const least = known.length > 0 ? known[0].value : 0;
  const range = (known.length > 0 && known[known.length - 1].value - least) || 1;

  const rows = cells.map((row, line) => {
    const buttons = row.map((cell) => gridCellOf(cell, (cell.value - least) / range));
    return make("tr", {}, make("th", { scope: "row" }, y.labels[line]), ...buttons);
  });
  const corner = make("th", { className: "axis", rowSpan: 2 }, axisNameOf(down));
  const top = make("th", { className: "axis", colSpan: x.labels.length }, axisNameOf(across));
  const labels = x.labels.map((label) => make("th", { scope: "col" }, label));
  const head = make("thead", {}, make("tr", {}, corner, top), make("tr", {}, ...labels));
  const table = make("table", { hidden: list.length === 0 }, head, make("tbody", {}, ...rows));
  table.style.setProperty("--across", String(x.labels.length));
  table.style.setProperty("--down", String(y.labels.length));
  byId("cells").replaceChildren(table);
  byId("several").hidden = groups.flat().every((group) => group.length < 2);
  showLegend(known, colour);
}

function setUpGrid() {
  offerColumns("across", gridAxes);
  offerColumns("down", gridAxes);
  byId("down").prepend(new Option("nothing", ""));
  offerColumns("colour", gridMeasures);
  offerNames("summary", Object.keys(summaries));
}
