// One receiver's track and outages, and the inertial sensors.

const kFixStates = ["measured", "estimated", "suspect"];

/** `afterGap` says that an outage lies between a fix and the one before it. */
function fixesOf(chart, outages) {
  let next = 0;
  return chart.points.map(([timeS, east, north, altitude, speed, state, boundM]) => {
    const before = next;
    while (next < outages.length && outages[next].endS <= timeS + 0.002) ++next;
    return {
      timeS,
      east,
      north,
      altitude,
      speed,
      boundM,
      state: kFixStates[state],
      afterGap: next > before,
    };
  });
}

/** The fixes to join as measured, and as bridged, with null where the pen lifts. */
function trackLines(fixes, outages) {
  const partial = outages.filter(gap => gap.declined > 0);
  const declines = timeS => partial.some(gap => gap.startS <= timeS && timeS <= gap.endS);
  const trusted = fixes.filter(fix => fix.state !== "suspect" || fix.afterGap);
  const lines = {measured: [], estimated: []};
  trusted.slice(1).forEach((fix, i) => {
    const last = trusted[i];
    const isBridge = fix.state === "estimated" || last.state === "estimated";
    const isOpen = isBridge
      ? fix.timeS - last.timeS > 2 && declines((fix.timeS + last.timeS) / 2)
      : fix.afterGap;
    if (isOpen || fix.state === "suspect" || last.state === "suspect") return;
    const line = lines[isBridge ? "estimated" : "measured"];
    if (line.at(-1) !== last) line.push(null, last);
    line.push(fix);
  });
  return lines;
}

function paintTrack(pen, fixes, lines, pixel) {
  stroke(
    pen,
    lines.measured.map(fix => fix && pixel(fix)),
    colour("measured"),
    1.8,
  );
  stroke(
    pen,
    lines.estimated.map(fix => fix && pixel(fix)),
    colour("estimated"),
    2.4,
    [6, 4],
  );
  for (const fix of fixes.filter(each => each.state === "suspect"))
    label(pen, "×", pixel(fix), "center", colour("alarm"));
}

function trackPlan(fixes, lines) {
  const home = fixes.filter(fix => fix.state !== "suspect").map(fix => [fix.east, fix.north]);
  const heard = fixes.filter(fix => fix.state !== "estimated");
  const ends = heard.filter((fix, i) => fix.afterGap || heard[i + 1]?.afterGap);
  return new Plan("The track, to scale", ["East", "North"], home, (pen, plan) => {
    const pixel = fix => plan.pixel(fix.east, fix.north);
    const bounded = fixes.filter(fix => fix.state === "estimated" && fix.boundM !== null);
    discs(
      pen,
      bounded.map(fix => [...pixel(fix), fix.boundM * plan.scale]),
      colour("estimated", 0.2),
    );
    paintTrack(pen, fixes, lines, pixel);
    discs(
      pen,
      ends.map(fix => [...pixel(fix), 3]),
      colour("ink"),
    );
  });
}

function outageTable(outages, fixes, plan) {
  const repaired = "estimated" in outages[0];
  const madeText = gap => {
    if (gap.declined) return `${gap.estimated} of ${gap.estimated + gap.declined}`;
    return (
      gap.estimated ||
      (fixes.some(fix => fix.state === "estimated" && Math.abs(fix.timeS - gap.startS) < 0.5)
        ? "receiver's"
        : 0)
    );
  };
  const rows = outages.map(gap => [
    clockText(gap.startS),
    durationText(gap.duration_s),
    ...(repaired ? [madeText(gap), lengthText(gap.bound_m)] : []),
  ]);
  return table(["At", "Length", ...(repaired ? ["Fixes", "Bound"] : [])], rows, index => {
    const gap = outages[index];
    const first = Math.max(
      fixes.findLastIndex(fix => fix.timeS < gap.startS - 0.002),
      0,
    );
    const last = fixes.findIndex(fix => fix.timeS >= gap.endS - 0.002);
    const corners = fixes
      .slice(first, last < 0 ? undefined : last + 1)
      .flatMap(fix =>
        [-1, 1].map(side => [fix.east + side * fix.boundM, fix.north + side * fix.boundM]),
      );
    plan.fit(corners, 5);
    plan.zoom(0.75);
    plan.box.scrollIntoView({block: "nearest"});
  });
}

/** The track in a box that can be turned, with its height stretched to show. */
function altitudeView(fixes, lines) {
  const usual = fixes.filter(fix => fix.state !== "suspect" && fix.altitude !== null);
  const spans = ["east", "north", "altitude"].map(key => usualSpan(usual.map(fix => fix[key])));
  const [east, north, up] = spans.map(({min, max}) => ({min, size: Math.max(max - min, 1)}));
  const across = Math.max(east.size, north.size);
  const [wide, deep, high] = [east.size / across, north.size / across, 0.35];
  let [turn, tilt] = [-0.5, 0.5];

  const view = new Drawing("The track with its altitude", (pen, width, height) => {
    const scale = Math.min((width - 70) / 1.4, height / 1.05);
    const project = (x, y, z) => {
      const [right, away] = [(x - 0.5) * wide, (y - 0.5) * deep];
      const depth = right * Math.sin(turn) + away * Math.cos(turn);
      return [
        width / 2 + scale * (right * Math.cos(turn) - away * Math.sin(turn)),
        height / 2 - scale * (depth * Math.sin(tilt) + (z - 0.5) * high * Math.cos(tilt)),
      ];
    };
    const pixel = (fix, z = Math.min(Math.max((fix.altitude - up.min) / up.size, 0), 1)) =>
      project((fix.east - east.min) / east.size, (fix.north - north.min) / north.size, z);
    const having = line => line.filter(fix => fix?.altitude !== null);

    stroke(
      pen,
      [
        [0, 0],
        [1, 0],
        [1, 1],
        [0, 1],
        [0, 0],
      ].map(corner => project(...corner, 0)),
      colour("map"),
    );
    stroke(pen, [project(0, 0, 0), project(0, 0, 1)], colour("map"));
    stroke(
      pen,
      lines.measured.map(fix => fix && pixel(fix, 0)),
      colour("map"),
    );
    const stride = Math.ceil(usual.length / 200);
    stroke(
      pen,
      usual.flatMap((fix, i) => (i % stride ? [] : [pixel(fix, 0), pixel(fix), null])),
      colour("measured", 0.15),
    );
    paintTrack(
      pen,
      [],
      {measured: having(lines.measured), estimated: having(lines.estimated)},
      fix => pixel(fix),
    );
    label(pen, `East, ${lengthText(east.size)}`, project(0.5, -0.14 / deep, 0));
    label(pen, `North, ${lengthText(north.size)}`, project(1 + 0.2 / wide, 0.5, 0));
    for (const z of [0, 1])
      label(pen, `${(up.min + z * up.size).toFixed(1)} m `, project(0, 0, z), "right");
  });
  view.onDrag((dx, dy) => {
    turn += dx / 150;
    tilt = Math.min(Math.max(tilt + dy / 150, 0), Math.PI / 2);
  });
  return [
    view.box,
    note(`Drag to turn. Heights are stretched ${rounded((high * across) / up.size)} times.`),
  ];
}

function outlierNote(span) {
  return (
    span.outliers > 0 &&
    note(
      `${counted(span.outliers, "outlier")} of those drawn ${span.outliers === 1 ? "lies" : "lie"} off the scale.`,
    )
  );
}

/** The receiver's own speed, or else that between neighbouring fixes. */
function speedPlot(fixes, lines) {
  const told = fixes.some(fix => fix.state === "measured" && fix.speed !== null);
  const speeds = line =>
    line.map((fix, i) => {
      if (!fix) return [line[i + 1].timeS, null];
      const [a, b] = [line[i - 1] ?? fix, line[i + 1] ?? fix];
      return [
        fix.timeS,
        told ? fix.speed : Math.hypot(b.east - a.east, b.north - a.north) / (b.timeS - a.timeS),
      ];
    });
  const [measured, estimated] = [speeds(lines.measured), speeds(lines.estimated)];
  const span = usualSpan(measured.map(([, speed]) => speed).filter(Number.isFinite));
  const datasets = [series("Measured", "measured", measured)];
  if (estimated.length)
    datasets.push(
      series("Estimated", "estimated", estimated, {borderDash: [4, 3], borderWidth: 2}),
    );
  return [
    xyPlot(
      datasets,
      timeAxis(fixes.at(-1).timeS),
      axis("Speed (m/s)", {min: 0, max: 1.1 * span.max || 1}),
    ),
    !told && note("From the positions, since the log has no speed."),
    outlierNote(span),
  ];
}

function gnssSection(chart, stream) {
  const outages = stream.outages.map(gap => {
    const startS = gap.start_s - chart.start_s;
    return {...gap, startS, endS: startS + gap.duration_s};
  });
  const fixes = fixesOf(chart, outages);
  if (!fixes.length)
    return section("GNSS", chart.name, card("Track", "whole", note("No fix has a position.")));
  const lines = trackLines(fixes, outages);
  const plan = trackPlan(fixes, lines);
  const has = state => fixes.some(fix => fix.state === state);
  const hasAltitude = fixes.some(fix => fix.state === "measured" && fix.altitude !== null);
  return section(
    "GNSS",
    chart.name,
    card(
      "Track",
      outages.length || hasAltitude ? "most" : "whole",
      legend(
        ["―", "measured", "Measured"],
        has("estimated") && ["╍", "estimated", "Estimated, inside its 95% bound"],
        outages.length > 0 && ["●", "ink", "Ends of an outage"],
        has("suspect") && ["×", "alarm", "Suspect"],
      ),
      plan.box,
    ),
    (outages.length > 0 || hasAltitude) &&
      column(
        outages.length > 0 &&
          card(
            "Outages",
            "",
            outageTable(outages, fixes, plan),
            note("Choose a row to zoom to it."),
          ),
        hasAltitude && card("Altitude", "", altitudeView(fixes, lines)),
      ),
    card("Speed", "whole", speedPlot(fixes, lines)),
  );
}

function imuSection(chart) {
  const sensors = [
    ["gyro", "Gyro", "Turn rate (rad/s)"],
    ["accel", "Accelerometer", "Acceleration (m/s²)"],
    ["mag", "Compass", "Field (µT)"],
  ].filter(([key]) => chart[key]);
  const cards = sensors.map(([key, title, unit]) => {
    const rows = chart[key];
    const spans = [1, 2, 3]
      .map(i => rows.map(row => row[i]).filter(Number.isFinite))
      .filter(values => values.length)
      .map(usualSpan);
    const [min, max] = [least(spans.map(span => span.min)), greatest(spans.map(span => span.max))];
    const margin = 0.08 * (max - min) || 1;
    const outliers = rows
      .flatMap(row => row.slice(1))
      .filter(value => value !== null && (value < min - margin || value > max + margin)).length;
    const datasets = ["x", "y", "z"].map((name, i) =>
      series(
        name,
        kTints[i],
        rows.map(row => [row[0], row[i + 1]]),
        {borderWidth: 1},
      ),
    );
    return card(
      title,
      ["whole", "half", "third"][sensors.length - 1],
      xyPlot(
        datasets,
        timeAxis(rows.at(-1)[0]),
        axis(unit, {min: min - margin, max: max + margin}),
      ),
      outlierNote({outliers}),
    );
  });
  return cards.length > 0 && section("Inertial sensors", chart.name, cards);
}
