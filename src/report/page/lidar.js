// One scanner: its blind sectors, and a player for its scans.

const kRadiansPerDegree = Math.PI / 180;
const withinTurn = degrees => ((degrees % 360) + 360) % 360;
const sectorWidth = ([start, end]) => (end - start >= 360 ? 360 : withinTurn(end - start));
const inSectors = (sectors, degrees) =>
  sectors.some(sector => withinTurn(degrees - sector[0] + 0.001) <= sectorWidth(sector) + 0.002);

/** A frame's beams. `state` is "measured", "estimated" or "declined"; `metres` may be 0 or infinite. */
function beamsOf(frame, blind) {
  return frame.range_cm.map((centimetres, i) => {
    const angle = frame.first_rad + i * frame.step_rad;
    const bound = frame.bound_mm[i] ?? (inSectors(blind, angle / kRadiansPerDegree) ? -1 : 0);
    return {
      angle,
      metres: centimetres < 0 ? Infinity : centimetres / 100,
      boundM: bound / 1000,
      state: bound === 0 ? "measured" : bound > 0 ? "estimated" : "declined",
    };
  });
}

const hasRange = beam => beam.metres > 0 && beam.metres < Infinity;

/** Where a beam of a frame ends at this range, on the map. */
function beamEnd(frame, beam, metres) {
  const [x, y, yaw] = frame.pose ?? [0, 0, 0];
  const heading = yaw + (frame.upside_down ? -beam.angle : beam.angle);
  return [x + metres * Math.cos(heading), y + metres * Math.sin(heading)];
}

/** The scanner's angles seen from above with 0 up, and ranges on a square-root scale. */
function polarPlot(frames, stream) {
  const byDegree = Array.from({length: 360}, () => []);
  for (const beam of frames.flatMap(frame => beamsOf(frame, []))) {
    if (beam.state !== "measured" || !hasRange(beam)) continue;
    byDegree[withinTurn(Math.round(beam.angle / kRadiansPerDegree))].push(beam.metres);
  }
  const spreads = byDegree.map(ranges => [0.1, 0.5, 0.9].map(share => quantile(ranges, share)));
  const reachM = Math.max(greatest(spreads.map(spread => spread[2] || 0)), 1);

  return new Drawing("The blind sectors around the scanner", (pen, width, height) => {
    const radius = Math.min(width, height) / 2 - 34;
    const pixel = (degrees, share) => [
      width / 2 - radius * share * Math.sin(degrees * kRadiansPerDegree),
      height / 2 - radius * share * Math.cos(degrees * kRadiansPerDegree),
    ];
    const at = (degrees, metres) => pixel(degrees, Math.sqrt(metres / reachM));
    const wedges = (sectors, style) => {
      for (const sector of sectors) {
        const start = -(sector[0] + 89.7) * kRadiansPerDegree;
        pen.beginPath();
        pen.moveTo(width / 2, height / 2);
        pen.arc(
          width / 2,
          height / 2,
          radius,
          start,
          start - (sectorWidth(sector) + 0.6) * kRadiansPerDegree,
          true,
        );
        pen.fillStyle = style;
        pen.fill();
      }
    };
    wedges(stream.blind_deg, colour("estimated", 0.45));
    wedges(stream.doubtful_deg, colour("soft", 0.25));

    for (let degrees = -135; degrees <= 180; degrees += 45) {
      stroke(pen, [pixel(0, 0), pixel(degrees, 1)], colour("rule"));
      label(pen, `${degrees}°`, pixel(degrees, 1 + 18 / radius));
    }
    const rings = [1, 5, 10, 20, 50, 100].filter(
      metres => metres < 0.9 * reachM && metres > reachM / 25,
    );
    for (const metres of [...rings, reachM]) {
      stroke(
        pen,
        Array.from({length: 121}, (_, i) => at(3 * i, metres)),
        colour("rule"),
      );
    }
    const band = spreads.flatMap(([near, , far], degrees) =>
      near ? [at(degrees, near), at(degrees, far), null] : [],
    );
    stroke(pen, band, colour("measured", 0.22), 2);
    dots(
      pen,
      spreads.map(([, usual], degrees) => at(degrees, usual)),
      colour("measured"),
      2.5,
    );
    for (const metres of rings) label(pen, `${metres} m`, at(-12, metres), "left", colour("ink"));
  }).box;
}

/** Up to 150 frames: of each run, the one in which the robot turned least, since turning smears a scan. */
function steadyFrames(frames) {
  const run = Math.ceil(frames.length / 150);
  const turn = i =>
    Math.abs(Math.sin((frames[i + 1]?.pose?.[2] ?? 0) - (frames[i].pose?.[2] ?? 0)));
  const runs = Array.from({length: Math.floor(frames.length / run)}, (_, i) =>
    Array.from({length: run}, (_, j) => i * run + j),
  );
  return runs.map(indices => frames[best(indices, turn)]);
}

/** One point for each 5 cm square in which a measured beam ended. */
function mapPoints(frames, blind) {
  const squares = new Map();
  for (const frame of frames.filter(each => each.pose)) {
    for (const beam of beamsOf(frame, blind)) {
      if (beam.state !== "measured" || !hasRange(beam)) continue;
      const point = beamEnd(frame, beam, beam.metres);
      squares.set(Math.round(point[0] * 20) * 1e7 + Math.round(point[1] * 20), point);
    }
  }
  return [...squares.values()];
}

function paintFrame(pen, plan, frame, beams) {
  const end = (beam, metres = beam.metres) => plan.pixel(...beamEnd(frame, beam, metres));
  const origin = end({angle: 0}, 0);
  const having = state => beams.filter(beam => beam.state === state);
  const rays = (chosen, metres) => chosen.flatMap(beam => [origin, end(beam, metres), null]);
  const measured = having("measured").filter(hasRange);
  const estimated = having("estimated").filter(hasRange);

  stroke(pen, rays(measured), colour("measured", 0.1));
  stroke(pen, rays(estimated), colour("estimated", 0.22));
  stroke(pen, rays(having("declined"), 45 / plan.scale), colour("declined"));
  const bounds = estimated.flatMap(beam => [
    end(beam, Math.max(beam.metres - beam.boundM, 0)),
    end(beam, beam.metres + beam.boundM),
    null,
  ]);
  stroke(pen, bounds, colour("estimated", 0.7), 2);
  dots(
    pen,
    measured.map(beam => end(beam)),
    colour("measured"),
    2.5,
  );
  discs(
    pen,
    estimated.map(beam => [...end(beam), 1.8]),
    colour("estimated"),
  );
  discs(pen, [[...origin, 5]], colour("ink"));
  stroke(pen, [origin, end({angle: 0}, 14 / plan.scale)], colour("ink"), 2.5);
}

function frameText(frame, beams) {
  const count = state => beams.filter(beam => beam.state === state).length;
  const bounds = beams.filter(beam => beam.state === "estimated").map(beam => beam.boundM);
  const counts = bounds.length
    ? `${bounds.length} estimated (median bound ${lengthText(quantile(bounds, 0.5))}), ${count("declined")} declined`
    : `${count("declined")} blind and not estimated`;
  return `At ${clockText(frame.time_s)}, ${count("measured")} beams measured, ${counts}.`;
}

function scanPlayer({frames, matched, count}, blind) {
  const map = mapPoints(steadyFrames(frames), blind);
  const path = frames.filter(frame => frame.pose).map(frame => frame.pose);
  const seen = map.length
    ? map
    : steadyFrames(frames).flatMap(frame =>
        beamsOf(frame, blind)
          .filter(hasRange)
          .map(beam => beamEnd(frame, beam, beam.metres)),
      );
  const home = [0.005, 0.995].map(share =>
    [0, 1].map(
      i =>
        quantile(
          seen.map(point => point[i]),
          share,
        ) || 0,
    ),
  );

  const slider = element("input", {
    type: "range",
    min: 0,
    max: frames.length - 1,
    ariaLabel: "Scan",
  });
  slider.value = Math.floor(frames.length / 2);
  const caption = note("");
  const plan = new Plan("A scan on the map", ["x", "y"], home, (pen, view) => {
    const frame = frames[slider.value];
    const beams = beamsOf(frame, blind);
    if (frame.pose) {
      dots(
        pen,
        map.map(point => view.pixel(...point)),
        colour("map"),
        Math.max(1.2, 0.04 * view.scale),
      );
      stroke(
        pen,
        path.map(pose => view.pixel(...pose)),
        colour("green"),
        1.2,
      );
    }
    paintFrame(pen, view, frame, beams);
    caption.textContent = frameText(frame, beams);
  });
  slider.oninput = () => plan.redraw();

  let timer = null;
  const play = element("button", {}, "Play");
  play.onclick = () => {
    clearInterval(timer);
    timer = timer
      ? null
      : setInterval(() => {
          slider.value = (Number(slider.value) + 1) % frames.length;
          plan.redraw();
        }, 100);
    play.textContent = timer ? "Pause" : "Play";
  };

  const placing = matched
    ? "placed by scan matching"
    : path.length
      ? "placed by odometry, which drifts"
      : "seen from the scanner, as nothing places them";
  const estimates = frames.some(frame => frame.bound_mm.length);
  return [
    legend(
      ["■", "measured", "Measured"],
      estimates && ["●", "estimated", "Estimated, with its 95% bound"],
      ["✳", "declined", estimates ? "Declined" : "Blind"],
      map.length > 0 && ["▪", "map", "Other scans"],
      path.length > 0 && ["―", "green", "Path"],
    ),
    plan.box,
    element("div", {className: "player"}, play, slider),
    caption,
    note(`${grouped(frames.length)} of ${counted(count, "scan")}, ${placing}.`),
  ];
}

function lidarSection(chart, stream) {
  const sectors = (list, kind) =>
    list.map(sector => [kind, `${sector[0].toFixed(1)}°`, `${sector[1].toFixed(1)}°`]);
  const rows = [...sectors(stream.blind_deg, "Blind"), ...sectors(stream.doubtful_deg, "Doubtful")];
  const polar = polarPlot(steadyFrames(chart.frames), stream);
  polar.style.height = "300px";
  const list = rows.length > 0 && table(["Sector", "From", "To"], rows);
  if (list) list.style.maxHeight = "215px";
  return section(
    "LiDAR",
    chart.name,
    card("Scans", "most", scanPlayer(chart, stream.blind_deg)),
    card(
      "Blind sectors",
      "third",
      legend(
        ["◢", "estimated", "Blind"],
        stream.doubtful_deg.length > 0 && ["◢", "map", "Doubtful"],
        ["■", "measured", "Median range, in its 10 to 90% band"],
      ),
      polar,
      list,
    ),
  );
}
