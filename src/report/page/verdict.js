// The verdict: what is wrong with the log, what navmend did, and what to do next.

class Verdict {
  found = [];
  did = [];
  next = [];

  addScans(stream) {
    const {name, blind_deg: blind, doubtful_deg: doubtful} = stream;
    const width = sectors => `${Math.round(total(sectors.map(sectorWidth)))}°`;
    this.found.push(
      blind.length
        ? `${name} has ${counted(blind.length, "blind sector")}, ${width(blind)} in all.`
        : `${name} shows no blind sector.`,
    );
    if (doubtful.length) {
      this.found.push(
        `Another ${width(doubtful)} of its view never changed: that may be the body, a wall or open space.`,
      );
      this.did.push(`Left the doubtful sectors of ${name} unmasked.`);
      this.next.push(
        `Record a drive with turns among obstacles, or name the sectors of ${name} with --blind.`,
      );
    }
    if (!blind.length) return;
    if (!("blind_beams" in stream)) {
      this.next.push(
        "Run navmend repair to mask and fill the sectors, and keep them with --save-config.",
      );
      return;
    }
    const share = stream.estimated_beams / stream.blind_beams;
    this.did.push(
      stream.estimated_beams > 0
        ? `Estimated ${percent(share)} of the blind beams of ${name}, with a median bound of ${lengthText(stream.median_bound_m)}, and declined the rest.`
        : `Masked the blind beams of ${name}, and declined to estimate any.`,
    );
    this.next.push(
      `Use the masked scans for obstacle avoidance and mapping; the filled ones hold estimates.`,
    );
  }

  addFixes(stream) {
    const {name, outages, outage_count: count} = stream;
    const longest = durationText(greatest([0, ...outages.map(gap => gap.duration_s)]));
    const outagesText =
      count === 1
        ? `one outage, of ${longest}`
        : `${counted(count, "outage")}: ${durationText(stream.outage_s)} in all, and ${longest} at the longest`;
    this.found.push(`${name} has ${count ? outagesText : "no outage"}.`);
    if (stream.suspect)
      this.found.push(`It has ${counted(stream.suspect, "suspect fix", "suspect fixes")}.`);
    if (!count) return;
    if (!("estimated" in stream)) {
      this.next.push("Run navmend repair to bridge the outages; give it any IMU or wheel log too.");
      return;
    }
    const widest = stream.estimated
      ? `, with bounds of up to ${lengthText(greatest(outages.map(gap => gap.bound_m)))},`
      : "";
    this.did.push(
      `Estimated ${counted(stream.estimated, "lost fix", "lost fixes")} of ${name}${widest} and declined ${stream.declined ? grouped(stream.declined) : "none"}.`,
    );
    const enough = stream.declined_bound_m ? ` to ${Math.ceil(stream.declined_bound_m)}` : "";
    if (stream.declined) this.next.push(`If wider bounds will do, raise --max-fix-error${enough}.`);
  }

  addTrack({name, alarms}, summary) {
    const kinds = kAlarmKinds
      .map(kind => [kind, alarms.filter(alarm => alarm[3] === kind).length])
      .filter(([, count]) => count);
    const kindsText = kinds
      .map(([kind, count]) => (kinds.length > 1 ? `${kind}: ${grouped(count)}` : kind))
      .join(", ");
    this.found.push(
      alarms.length
        ? `${name} raised ${counted(alarms.length, "alarm")} (${kindsText}).`
        : `${name} kept to its forecast path.`,
    );
    if (Number.isFinite(summary.ade_m)) {
      this.did.push(
        `Forecast ${counted(summary.horizon, "step")} ahead, with a mean error of ${lengthText(summary.ade_m)} where constant velocity has ${lengthText(summary.cv_ade_m)}. The bound held for ${percent(summary.coverage, 1)}.`,
      );
    }
    if (alarms.length)
      this.next.push(`Look into the source of ${name}, first at ${clockText(alarms[0][0])}.`);
    if (summary.used_wheels === false)
      this.next.push("Add wheel odometry, or slow drift goes unseen.");
    if (summary.false_alarm_rate_supported === false) {
      this.next.push(
        "Train a model on a longer good drive: without one, a small fault may be missed and a harmless glitch may alarm.",
      );
    }
  }

  addStream(stream) {
    if (stream.blind_deg) this.addScans(stream);
    if (stream.outages) this.addFixes(stream);
    if (stream.steps_back)
      this.found.push(
        `The stamps of ${stream.name} step back ${counted(stream.steps_back, "time")}.`,
      );
  }

  section() {
    const part = (title, sentences, otherwise) =>
      card(
        title,
        "third",
        [...new Set(sentences.length ? sentences : [otherwise])].map(words =>
          element("p", {}, words.replace(/(\d) (?=(k|c|m)?m\b|s\b|min\b|h\b)/g, "$1\u00a0")),
        ),
      );
    return element(
      "section",
      {id: "verdict", className: "cards"},
      part("What the log shows", this.found, "It has no scans, fixes or poses."),
      part("What navmend did", this.did, "It only read the log, and estimated nothing."),
      part("What to do next", this.next, "Nothing is needed."),
    );
  }
}
