
// The view of one launch.
const sourceView = new SourceView();
const timeline = new Timeline((place) => sourceView.choose(place));

function showNeighbours(launch, tableAddress) {
  const at = launches.indexOf(launch);
  const step = (rel, other, text) =>
    other ? Object.assign(launchLink(other.launch, text(other.launch)), {rel}) : "";
  document.querySelector("nav").replaceChildren(...launches.length === 1 ? [] : [
    link(tableAddress, "All launches"),
    step("prev", launches[at - 1], (number) => `← launch ${number}`),
    step("next", launches[at + 1], (number) => `launch ${number} →`)]);
}

function showFacts(launch, details) {
  const rate = (bytes) => `${rounded(bytes / launch.task_us / 1e3)} GB/s`;
  const fact = (...parts) => element("p", "", ...parts);
  const caution = (...parts) => element("p", "caution", ...parts);
  const linkTo = (place) => sourceView.linkTo(place);
  const wait = details.longest_wait;
  const doubt = !launch.completed ? ", until the kernel failed" : launch.ok ? "" : ", with an error";
  byId("time").textContent = `${duration(launch.task_us)} predicted${doubt}`;
  byId("facts").replaceChildren(
    ...(launch.findings ?? []).map((index) =>
      caution(...describeFinding(profile.findings[index], linkTo))),
    launch.unmeasured ? caution(`${launch.unmeasured}.`) : "",
    fact(`Bottleneck: ${typeset(details.explanation)}.`),
    wait ? fact(`Longest wait: ${duration(wait.waiting_us)} at `, linkTo(wait),
                `. ${wait.why}.`) : "",
    fact(`GM ${rate(launch.loaded_bytes + launch.stored_bytes)}; HBM ${rate(launch.hbm_bytes)} of ` +
         `${rounded(profile.hbm_limit_gb_per_s)}; ${percent(launch.l2_hit_rate)} of reads hit L2.`),
    fact(`${duration(launch.start_us)} pass before the last core starts.`));
}

// A share is of the time that a core runs, as in the bottleneck's sentence.
function showPipes(launch) {
  const kinds = Object.entries(launch.by_kind ?? {vector: launch});
  byId("pipes").replaceChildren(...kinds.flatMap(([kind, cores]) => {
    const isShown = (pipe) => launch.by_kind ? pipe.key in cores : pipe.usual || cores[pipe.key] > 0;
    const runs = cores.cores === 1 ? `The ${kind} core runs for ${duration(cores.core_us)}` :
      `${cores.cores} ${kind} cores run for ${duration(cores.core_us)} on average`;
    return [element("p", "hint", `${runs}. Of that time, each pipe is busy for:`),
            ...profile.pipes.filter(isShown).flatMap((pipe) => {
              const share = cores[pipe.key] / cores.core_us || 0;
              return [element("span", "", `${pipe.name} (${pipe.role})`), bar(share, pipe.name),
                      element("span", "", `${percent(share)}, ${duration(cores[pipe.key])}`)];
            })];
  }));
}

function showAdvice(details) {
  byId("advice").replaceChildren(...(details.advice ?? []).map((advice) =>
    element("div", "advice", element("b", "", `${advice.gain.toFixed(2)} × `), sourceView.linkTo(advice),
      `: ${typeset(advice.message)}.`,
      element("p", "", `Expect ${duration(advice.expected_us)} if you ${typeset(advice.fix)}.`))));
}

function showTimeline(launch, details) {
  const note = byId("timeline-note");
  byId("timeline-parts").hidden = !details.timeline;
  if (!details.timeline) {
    note.replaceChildren("A profile has room for the timeline and advice of only some launches. " +
      "To get this one's, profile again with ", element("code", "", `--launch ${launch.launch}`), ".");
    return;
  }
  note.replaceChildren(...details === launch ? [] :
    ["This is the timeline of ", launchLink(details.launch),
     ", which does the same work in the same time."]);
  timeline.show(details.timeline, launch.task_us);
}

function showLaunch(launch, tableAddress) {
  const details = detailsOf(launch);
  document.title = `Launch ${launch.launch}, ${launch.kernel}: ascsim profile`;
  byId("title").replaceChildren(
    `Launch ${launch.launch}: ${launch.kernel}, ${counted(launch.blocks, "block")}`,
    ...showMarks(marksOf(launch)));
  showNeighbours(launch, tableAddress);
  sourceView.show(details);
  showFacts(launch, details);
  showPipes(launch);
  showAdvice(details);
  byId("roofline").replaceChildren(...roofline(launch));
  showTimeline(launch, details);
}
