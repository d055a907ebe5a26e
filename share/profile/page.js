
// The address holds all that is chosen, so that links, Back and reloading agree with the page.

function describeFinding(finding, showPlace = placeOf) {
  return [finding.line > 0 ? showPlace(finding) : "", finding.line > 0 ? ": " : "",
          `${finding.severity}: ${finding.message} [${finding.rule}]`];
}

const FINDINGS_EXIT_CODE = 66;
const hasError = profile.findings.some((finding) => finding.severity === "error");
const hasCrashed = profile.exit_code !== 0 && !(hasError && profile.exit_code === FINDINGS_EXIT_CODE);

// Where no launch has failed, a fault could stem from any of them.
function judgeProblems(launch) {
  const failures = profile.all.failed_count;
  const some = counted(failures, "launch", "launches");
  const [isSpoilt, heading] =
    failures === 0 && (hasError || hasCrashed) ? [true, "This run failed, so its times cannot be trusted"] :
    failures === 0 ? [false, "This run has warnings"] :
    !launch ? [true, `${some} failed, so ${failures === 1 ? "its time" : "their times"} cannot be trusted`] :
    launch.ok ? [false, `${some} of this run failed, but not this one`] :
    [true, "This launch failed, so its time cannot be trusted"];
  byId("problems").className = isSpoilt ? "failed" : "";
  byId("problems").querySelector("h2").textContent = heading;
}

function showProblems() {
  const SHOWN = 10;
  const listed = (some, count = some.length) => [
    ...some.slice(0, SHOWN).flatMap((launch, i) => [i > 0 ? ", " : "", launchLink(launch.launch)]),
    count > Math.min(some.length, SHOWN) ? ` and ${count - Math.min(some.length, SHOWN)} more` : ""];
  const failed = launches.filter((launch) => !launch.ok);
  const items = [
    hasCrashed && [profile.signal ? `The program was ended by ${profile.signal}.` :
                                    `The program ended with status ${profile.exit_code}.`],
    failed.length > 0 && ["Failed: ", ...listed(failed, profile.all.failed_count), "."],
    ...["error", "warning"].flatMap((severity) => profile.findings.map((finding, index) => {
      const where = launches.filter((launch) => launch.findings?.includes(index));
      return finding.severity === severity &&
        [...describeFinding(finding), ...where.length > 0 ? [", in ", ...listed(where)] : []];
    }))].filter(Boolean);
  byId("problems").hidden = items.length === 0;
  byId("problems").replaceChildren(
    element("h2"),
    element("ul", "", ...items.map((parts) => element("li", "", ...parts))));
}

let tableAddress = "#all";
let shownLaunch;

function change(name, value) {
  const view = new URLSearchParams(location.hash.slice(1));
  view.set(name, value);
  location.replace(`${location.href.split("#")[0]}#${view}`);
}

function route() {
  const view = new URLSearchParams(location.hash.slice(1));
  const asked = view.get("launch");
  const launch = launches.length === 1 ? launches[0] : launchByNumber.get(Number(asked));
  const message = launches.length === 0 ? "The program launched no kernel." :
    asked !== null && launch?.launch !== Number(asked) ? `This page has no launch ${asked}.` : "";
  Object.assign(byId("message"), {hidden: !message, textContent: message});
  byId("launch").hidden = !launch;
  byId("run").hidden = Boolean(launch) || launches.length === 0;
  judgeProblems(launch);
  const earlier = shownLaunch;
  shownLaunch = launch;
  if (launch) {
    const direction = document.activeElement.rel;
    showLaunch(launch, tableAddress);
    if (launches.length === 1) return;
    // Someone who steps through the launches keeps the link that does it.
    const stepper = direction && document.querySelector(`nav [rel=${direction}]`);
    (stepper || byId("title")).focus({preventScroll: true});
    scrollTo(0, 0);
  } else if (launches.length > 0) {
    if (asked === null) tableAddress = location.hash || "#all";
    showRun(view, change);
    if (earlier) byId("launches").querySelector(`a[href="#launch=${earlier.launch}"]`)?.focus();
  }
}

// In a notebook's frame, a link would be taken as relative to the notebook.
addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  if (!address || event.defaultPrevented || location.protocol !== "about:") return;
  event.preventDefault();
  location.hash = address;
});
addEventListener("hashchange", route);
byId("note").textContent = profile.note;
showProblems();
route();
