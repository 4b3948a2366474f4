// A page of runs, as thumbnails or as a table.

/** Runs all start alike, so a movie at rest shows this share of the way through. */
const thumbnailShare = 0.5;

/** A movie is loaded only when it is about to be seen. */
const movieLoader = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      movieLoader.unobserve(target);
      target.dispatchEvent(new Event("near"));
    }
  },
  { rootMargin: "200px" },
);

/**
 * It plays under the pointer, or by its button.
 * @param {Run} run
 */
function thumbnailOf(run) {
  const picture = pictureOf(run);
  const movie = movieOf(run);
  if (!movie) return picture;
  const hasStill = stillOf(run) !== undefined;
  const video = make("video", { muted: true, loop: true, playsInline: true, hidden: hasStill });
  const isPlaying = () => picture.classList.contains("playing");
  /** @param {boolean} playing */
  const show = (playing) => {
    picture.classList.toggle("playing", playing);
    video.hidden = hasStill && !playing;
    if (playing) loadMovie(video, movie.url);
    if (!(video.duration > 0)) return;
    video.currentTime = playing ? 0 : video.duration * thumbnailShare;
    if (playing) video.play().catch(() => {});
    else video.pause();
  };
  video.addEventListener("loadedmetadata", () => show(isPlaying()));
  picture.addEventListener("near", () => loadMovie(video, movie.url));
  picture.addEventListener("pointerenter", (event) => event.pointerType === "mouse" && show(true));
  picture.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && show(false));
  if (!hasStill) movieLoader.observe(picture);
  const title = `Play or stop ${run.key}`;
  picture.append(video, make("button", { title, onclick: () => show(!isPlaying()) }));
  return picture;
}

/** @param {Run} run @param {Column[]} shown */
function cardOf(run, shown) {
  const facts = shown
    .filter((column) => run.cells[column.place] !== "")
    .flatMap((column) => [
      make("dt", {}, labelOf(column)),
      make("dd", {}, withUnit(run.cells[column.place], column) + uncertaintyMark([run], column)),
    ]);
  const caption = make("div", { className: "caption" }, chooserOf(run), linksOf(run));
  const card = make("article", { className: "card" }, thumbnailOf(run), caption);
  card.append(make("dl", {}, ...facts));
  const message = cellOf(run, "message");
  const className = cellOf(run, "status") === "failed" ? "bad" : "note";
  if (message) card.append(make("p", { className }, message));
  return standingFor(card, [run]);
}

/** @param {Run[]} page @param {Column[]} stressed Shown beside the parameters. */
function showCards(page, stressed) {
  const wanted = new Set([...columnsOf("parameter").slice(0, 6), ...stressed]);
  const shown = columnsOf("parameter", "result").filter((column) => wanted.has(column));
  movieLoader.disconnect();
  unloadMovies(byId("cards"));
  byId("cards").replaceChildren(...page.map((run) => cardOf(run, shown)));
}

/** @param {Run} run */
function tableRowOf(run) {
  const failed = cellOf(run, "status") === "failed";
  const cells = columns.map((column) => {
    const { role, place, numeric } = column;
    const bad = failed && ["run", "status", "message"].includes(role);
    const content =
      role === "run"
        ? make("div", { className: "caption" }, chooserOf(run), linksOf(run))
        : run.cells[place] + uncertaintyMark([run], column);
    const className = bad ? "bad" : numeric && role !== "run" ? "number" : "";
    return make("td", { className }, content);
  });
  return standingFor(make("tr", {}, ...cells), [run]);
}

/**
 * @param {Run[]} page @param {Column | undefined} sorted @param {boolean} descending
 * @param {(column: Column) => void} sortBy
 */
function showTable(page, sorted, descending, sortBy) {
  const heads = columns.map((column) => {
    const button = make("button", { id: `head-${column.place}`, onclick: () => sortBy(column) });
    button.append(labelOf(column), make("small", {}, column.unit));
    const head = make("th", { className: column.numeric ? "number" : "" }, button);
    if (column === sorted) head.setAttribute("aria-sort", descending ? "descending" : "ascending");
    return head;
  });
  const top = make("thead", {}, make("tr", {}, ...heads));
  const body = make("tbody", {}, ...page.map(tableRowOf));
  byId("table").replaceChildren(make("table", {}, top, body));
}
