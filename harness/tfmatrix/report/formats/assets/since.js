const PAGE = 100;

async function readIndex() {
  const bytes = Uint8Array.from(atob(data.index), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// From a history such as `+4.47.0 ~5.2.0 -6.0.0`.
function events(history, releases) {
  let before;
  return history.split(" ").flatMap((change) => {
    const [state, release] = [change[0], change.slice(1)];
    const previous = releases[releases.indexOf(release) - 1];
    const isExact = previous && !data.afterGaps.includes(release);
    const event = (kind, words = kind) => ({
      kind,
      release,
      text: `${words} ${isExact ? "in" : "by"} ${release}`,
      title: previous ? `The release known before it is ${previous}.` : "No older release is known.",
    });
    const found = [
      state !== "-" && (before ?? "-") === "-" && event("added", before ? "added again" : "added"),
      state === "+" && before === "~" && event("", "no longer deprecated"),
      state === "~" && event("deprecated"),
      state === "-" && event("removed"),
    ];
    before = state;
    return found.filter(Boolean);
  });
}

function rowView({ name, changes }) {
  return element("li", {},
    element("a", { href: `#q=${name}` }, breakable(name)),
    element("span", {}, changes.map(({ kind, text, title }) => element("span", { className: `pill ${kind}`, title }, text))));
}

function start({ releases, owners }) {
  const known = new Map();
  const entries = [];
  for (const [owner, paths] of Object.entries(owners)) {
    for (const [path, history] of Object.entries(paths)) {
      if (!known.has(history)) known.set(history, events(history, releases));
      const name = path ? `${owner}.${path}` : owner;
      // Resources before data sources, and outer blocks before what they hold.
      const rank = (owner.includes(".") ? 100 : 0) + (path ? path.split(".").length : 0);
      entries.push({ name, rank, changes: known.get(history) });
    }
  }
  entries.sort((a, b) => a.rank - b.rank);
  let found = [];

  function showMore() {
    const shown = byId("names").childElementCount;
    byId("names").append(...found.slice(shown, shown + PAGE).map(rowView));
    byId("more").hidden = found.length <= shown + PAGE;
  }

  function search() {
    const words = byId("text").value.toLowerCase().replace(/\[[^\]]*\]|\.\d+(?=\.|\s|$)/g, "").split(/\s+/).filter(Boolean);
    const change = byId("change").value;
    const isEmpty = !words.length && !change && !byId("release").value;
    const release = isEmpty ? releases.at(-1) : byId("release").value;
    const fits = (event) => (!change || event.kind === change) && (!release || event.release === release);
    const having = (parts) => entries.filter(({ name, changes }) => parts.every((part) => name.includes(part)) && changes.some(fits));
    found = having(words);
    if (!found.length) found = having(words.flatMap((word) => word.split("."))); // a block in between may be left out
    const last = words.at(-1);
    const closeness = ({ name }) => (name === last ? 2 : Number(name.endsWith(`.${last}`)));
    if (last) found = [2, 1, 0].flatMap((wanted) => found.filter((entry) => closeness(entry) === wanted));
    const names = `${number(found.length)} name${found.length === 1 ? "" : "s"}`;
    const when = data.afterGaps.includes(release) ? `after ${releases.at(-2)} and by` : "in";
    byId("matches").value = isEmpty ? `${names} changed ${when} ${release}, the newest release here.`
      : found.length ? `${names}.`
      : "No name matches. Check the spelling, or try fewer or shorter words. It may also exist only in google-beta.";
    byId("names").hidden = !found.length;
    byId("names").replaceChildren();
    showMore();
  }

  byId("more").addEventListener("click", showMore);
  connectFilters(search);
  byId("text").focus();
}

readIndex().then(start);
