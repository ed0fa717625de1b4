// Maps are equirectangular, and true to scale along their middle latitude. A place is
// [latitude, longitude].
const MAP = {
  margin: 1.25,
  leastDegrees: 0.002,
  leastInView: 10, // thousandths of the probability
  mostNames: 22,
  nameSize: 11.5,
  nameGap: 9,
};
const KM_PER_DEGREE = 111.195;

const aroundMeridian = (east, meridian) => east - 360 * Math.round((east - meridian) / 360);

/** The last of ..., 0.5, 1, 2, 5, ... that is at most `most`. */
function roundBelow(most) {
  const decade = 10 ** Math.floor(Math.log10(most));
  return decade * [5, 2, 1, 0.5].find((factor) => decade * factor <= most);
}

/** The scales of a map of this height that has room for all the places. */
function projection(places, height) {
  const [[south, north], [west, east]] = [0, 1].map((axis) => extent(places.map((p) => p[axis])));
  const [latitude, longitude] = [(south + north) / 2, (west + east) / 2];
  const squeeze = Math.max(Math.cos((latitude * Math.PI) / 180), 0.2);
  const needed = Math.max(north - south, ((east - west) * squeeze * height) / CHART.width);
  const tall = MAP.margin * Math.max(needed, MAP.leastDegrees);
  const wide = (tall * CHART.width) / height / squeeze;
  const up = [latitude - tall / 2, latitude + tall / 2];
  const across = [longitude - wide / 2, longitude + wide / 2];
  const kmAcross = wide * KM_PER_DEGREE * Math.cos((latitude * Math.PI) / 180);
  return {
    up,
    across,
    height,
    kmAcross,
    x: scale(across, 0, CHART.width),
    y: scale(up, height, 0),
  };
}

function graticule({ up, across, height, x, y }) {
  const lines = ([low, high], parts) => {
    const step = roundBelow((high - low) / parts);
    const first = Math.ceil(low / step);
    return Array.from(
      { length: Math.floor(high / step) - first + 1 },
      (_, n) => (first + n) * step,
    );
  };
  const name = (degrees, letters) => {
    const size = +Math.abs(degrees).toFixed(5);
    return size % 180 ? `${size}°${letters[+(degrees < 0)]}` : `${size}°`;
  };
  const hasRoom = (level) => level > 14 && level < height - 40;
  const parallels = lines(up, 3).filter((north) => Math.abs(north) <= 90);
  return [
    ...parallels.flatMap((north) => [
      svg("line", { class: "rule", x1: 0, x2: CHART.width, y1: y(north), y2: y(north) }),
      hasRoom(y(north)) ? svg("text", { x: 3, y: y(north) - 3 }, name(north, "NS")) : null,
    ]),
    ...lines(across, 4).flatMap((east) => [
      svg("line", { class: "rule", x1: x(east), x2: x(east), y1: 0, y2: height }),
      svg("text", { x: x(east) + 3, y: height - 4 }, name(aroundMeridian(east, 0), "EW")),
    ]),
  ];
}

/** The land as one path. A coast is a list of steps north and east, the first from 0°, 0°. */
function landPath({ coasts, coastSteps }, { x, y }) {
  const outline = (steps) => {
    const points = [];
    for (let [n, north, east] = [0, 0, 0]; n < steps.length; n += 2) {
      [north, east] = [north + steps[n], east + steps[n + 1]];
      points.push([x(east / coastSteps), y(north / coastSteps)]);
    }
    return `M${asPoints(points)}Z`;
  };
  return svg("path", { class: "land", "fill-rule": "evenodd", d: coasts.map(outline).join("") });
}

function scaleBar({ kmAcross, height }) {
  const km = roundBelow(kmAcross / 4);
  const [end, level] = [10 + (CHART.width * km) / kmAcross, height - 22];
  return [
    svg("path", { class: "scale", d: `M10,${level - 4}v4H${end}v-4` }),
    svg("text", { class: "name", x: end + 5, y: level + 1 }, `${count(km)} km`),
  ];
}

/** Write as many of the names as fit without overlapping, the first ones first, and each once. */
function placeNames(named, { height }) {
  const written = [];
  for (const { x, y, name } of named) {
    if (written.length === MAP.mostNames) break;
    const text = shortened(name, 24);
    // A name stands to the right of its place, or to the left where the map ends.
    const length = MAP.nameGap + 0.56 * MAP.nameSize * text.length;
    const side = x + length < CHART.width ? 1 : -1;
    const [left, right] = extent([x - side * MAP.nameGap, x + side * length]);
    const clashes = (other) =>
      other.text === text ||
      (Math.abs(other.y - y) < 1.5 * MAP.nameSize && other.left < right && left < other.right);
    const fits = x > 0 && x < CHART.width && y > 10 && y < height - 14;
    if (fits && !written.some(clashes)) written.push({ x, y, side, left, right, text });
  }
  return written.map(({ x, y, side, text }) => {
    const at = { x: x + side * MAP.nameGap, y: y + 4, "text-anchor": side > 0 ? "start" : "end" };
    return svg("text", { class: "name", ...at }, text);
  });
}

/**
 * A map of the known places with room for those that are `shown`. `cells` are drawn below the known
 * places and `marks` above them. A mark is {place, kind, r, title, name}.
 */
function mapChart(map, height, { shown, cells = [], marks }) {
  const onMap = ([north, east]) => [north, aroundMeridian(east, map.meridian)];
  const inView = cells.filter((cell) => cell.isInView).flatMap((cell) => cell.outline);
  const view = projection([...shown.map(onMap), ...inView], height);
  const located = (mark) => {
    const [north, east] = onMap(mark.place);
    return { ...mark, x: view.x(east), y: view.y(north) };
  };
  const largest = map.sites[0][2];
  const sites = map.sites.map(([north, east, n, name]) => ({
    place: [north, east],
    kind: "site",
    r: (map.sites.length > 300 ? 0.9 : 2) + 2.5 * Math.sqrt(n / largest),
    title: `${name ?? `${north}, ${east}`}: ${count(n)} known`,
    name,
  }));
  const [below, above] = [sites.map(located), marks.map(located)];
  const dot = ({ kind, x, y, r, title }) =>
    svg("circle", { class: kind, cx: x, cy: y, r }, tooltip(title));
  const polygon = ({ outline, title, isInView: _, ...attributes }) => {
    const points = outline.map(([north, east]) => `${view.x(east)},${view.y(north)}`);
    return svg("polygon", { ...attributes, points: points.join(" ") }, tooltip(title));
  };
  const named = [...[...above].reverse(), ...below].filter((mark) => mark.name);
  return svg(
    "svg",
    { class: "map", viewBox: `0 0 ${CHART.width} ${height}`, role: "img" },
    svg("rect", { class: "sea", width: CHART.width, height }),
    landPath(map, view),
    cells.map(polygon),
    graticule(view),
    [...below, ...above].map(dot),
    placeNames(named, view),
    scaleBar(view),
  );
}

/** `estimated` holds [place, name] for each place that some document was given. */
function placesMap(map, estimated) {
  const marks = estimated.map(([place, title]) => ({ place, kind: "found", r: 3.5, title }));
  return mapChart(map, 300, { shown: map.sites, marks });
}

/** The denser a cell's probability, the darker it is. Cells outside the region are grey. */
function probabilityMap(map, entry, original, parallels) {
  const [numbers, probabilities, denser] = entry.shades;
  const region = new Set(entry.region);
  const cells = numbers.map((cell, n) => ({
    outline: entry.cells[cell],
    class: region.has(cell) ? "region" : "beyond",
    "fill-opacity": region.has(cell) ? 0.12 + 0.6 * (1 - denser[n] / 1000) ** 1.5 : 0.14,
    // A far cell with next to no probability must not shrink the rest of the map.
    isInView: region.has(cell) && probabilities[n] >= MAP.leastInView,
    title: probabilities[n] ? `${probabilities[n] / 10}%` : "under 0.1%",
  }));
  const siteAt = ([north, east]) =>
    map.sites.find((site) => Math.abs(site[0] - north) + Math.abs(site[1] - east) < 2e-5);
  const mark = (place, kind, r, title) => ({ place, kind, r, title, name: siteAt(place)?.[3] });
  const marks = [
    ...parallels.map(({ place, id, label }) => mark(place, "parallel", 4, `${id}: ${label}`)),
    ...(original ? [mark(original.place, "before", 7, `originally ${original.estimate}`)] : []),
    mark(entry.place, "best", 7, entry.estimate),
  ];
  // The largest known places keep a small region from filling a map with nothing to go by.
  const shown = [...marks.map(({ place }) => place), ...map.sites.slice(0, 3)];
  const outlines = (original?.region ?? []).map((cell) => ({
    outline: original.cells[cell],
    class: "original",
    title: "original region",
  }));
  return mapChart(map, 340, { shown, cells: [...outlines, ...cells], marks });
}
