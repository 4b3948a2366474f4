// The sweep's columns and runs, and their order.

/**
 * @typedef {{name: string, unit: string, role: string}} ColumnData
 * @typedef {{url: string, figure: string, fps: number}} Output The URL is relative.
 * @typedef {{cells: string[], outputs: Output[]}} RunData
 * @typedef {ColumnData & {key: string, place: number, numeric: boolean}} Column
 * @typedef {RunData & {key: string, numbers: number[], words: string}} Run Text has NaN as number.
 */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} text */
function numberIn(text) {
  return /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : NaN;
}

/**
 * Numbers the repeats, as "a", "a 2", so that each name is unique.
 * @param {string[]} names
 */
function distinct(names) {
  const counts = new Map();
  return names.map((name) => {
    counts.set(name, (counts.get(name) || 0) + 1);
    return counts.get(name) > 1 ? `${name} ${counts.get(name)}` : name;
  });
}

/** @type {{title: string, columns: ColumnData[], rows: RunData[]}} */
const sweep = JSON.parse(byId("data").textContent || "");

/**
 * Those in which any run has a value. A key names a column or a run in the page's address.
 * @type {Column[]}
 */
const columns = distinct(sweep.columns.map(({ name }) => name))
  .map((key, place) => ({
    ...sweep.columns[place],
    key,
    place,
    numeric: sweep.rows.every(({ cells }) => !cells[place] || !isNaN(numberIn(cells[place]))),
  }))
  .filter(({ place }) => sweep.rows.some(({ cells }) => cells[place] !== ""));

/** @param {string[]} roles */
function columnsOf(...roles) {
  return columns.filter((column) => roles.includes(column.role));
}

/** @param {RunData} run @param {string} role */
function cellOf(run, role) {
  const [column] = columnsOf(role);
  return column ? run.cells[column.place] : "";
}

/** @returns {Run[]} */
function readRuns() {
  const naming = columnsOf("run", "parameter");
  const names = sweep.rows.map((row) => cellOf(row, "run"));
  const inFull = sweep.rows.map((row) => naming.map(({ place }) => row.cells[place]));
  // Keys are names and not row numbers, so that a link outlasts the adding of runs.
  const unique = new Set(names).size === names.length;
  const keys = unique ? names : distinct(inFull.map((parts) => parts.join(" ")));
  return sweep.rows.map((row, index) => ({
    ...row,
    key: keys[index],
    numbers: row.cells.map(numberIn),
    words: inFull[index].join("\n").toLowerCase(),
  }));
}

const runs = readRuns();

/** @param {string} key */
function columnByKey(key) {
  return columns.find((column) => column.key === key);
}

/** @param {Column} column */
function labelOf(column) {
  const isPlain = column.role === "result" && /^\w+$/.test(column.name);
  return isPlain ? column.name.replace(/_/g, " ") : column.name;
}

/** @param {string} value @param {Column} column */
function withUnit(value, column) {
  return value === "" || column.unit === "" ? value : `${value} ${column.unit}`;
}

const uncertainSpeeds = columnByKey("impact_speed_uncertain");

/**
 * What follows a value that one of these runs leaves uncertain.
 * @param {Run[]} list @param {Column} column
 */
function uncertaintyMark(list, column) {
  if (!uncertainSpeeds || column.key !== "impact_speed") return "";
  return list.some((run) => run.cells[uncertainSpeeds.place] !== "") ? " (uncertain)" : "";
}

/** Puts "run 9" before "run 10". */
const collator = new Intl.Collator("en", { numeric: true });

/** @param {string} a @param {string} b */
function compareValues(a, b) {
  const difference = numberIn(a) - numberIn(b);
  return isNaN(difference) ? collator.compare(a, b) : difference;
}

/** @param {Run[]} list @param {Column} column */
function valuesOf(list, { place }) {
  return [...new Set(list.map((run) => run.cells[place]))].sort(compareValues);
}

/**
 * Runs with no value come last, whichever the direction.
 * @param {Run[]} list @param {Column} column @param {boolean} descending
 */
function sortedRuns(list, { place, numeric }, descending) {
  return [...list].sort((a, b) => {
    const [first, second] = [a.cells[place], b.cells[place]];
    if (first === "" || second === "") return Number(first === "") - Number(second === "");
    const order = numeric ? a.numbers[place] - b.numbers[place] : collator.compare(first, second);
    return descending ? -order : order;
  });
}
