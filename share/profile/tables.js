
// The view of a whole run: its kernels, and its launches.

// A column has a `key` to sort by, a `title`, a `cell` function and perhaps a `className`.
// An order is a key, with a minus sign before it for the greatest first.
function fillTable(table, columns, items, order, isShown, reorder) {
  const [key, sign] = order.startsWith("-") ? [order.slice(1), -1] : [order, 1];
  const sorted = [...items].sort((a, b) => sign * ((a[key] > b[key]) - (a[key] < b[key])));
  const hadFocus = table.contains(document.activeElement) && document.activeElement.value;
  const head = element("tr", "", ...columns.map((column) => {
    const cell = element("th", column.className);
    if (!column.key) return cell;
    const isDescending = column.key === key ? sign > 0 : column.greatestFirst;
    const button = Object.assign(element("button", "", column.title), {value: column.key});
    button.onclick = () => reorder(`${isDescending ? "-" : ""}${column.key}`);
    if (column.key === key) cell.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    cell.append(button);
    return cell;
  }));
  const rows = sorted.filter(isShown).map((item) => element("tr", "",
    ...columns.map((column) => element("td", column.className, ...[column.cell(item)].flat()))));
  table.replaceChildren(element("thead", "", head), element("tbody", "", ...rows));
  [...head.querySelectorAll("button")].find((button) => button.value === hadFocus)?.focus();
}

const timeColumn = (key, title, className) =>
  ({key, title, className, greatestFirst: true, cell: (item) => duration(item[key])});

const KERNEL_COLUMNS = [
  {key: "kernel", title: "kernel", className: "text name", cell: (kernel) => [
    link(`#${new URLSearchParams({filter: kernel.kernel})}`, kernel.kernel),
    " ", kernel.failed_count ? element("span", "mark failed", `${kernel.failed_count} failed`) : ""]},
  {key: "launch_count", title: "launches", greatestFirst: true, cell: (kernel) => kernel.launch_count},
  timeColumn("total_us", "total"),
  {className: "meter wide", cell: (kernel) => bar(kernel.total_us / profile.all.total_us, "MTE2")},
  timeColumn("least_us", "least", "wide"),
  timeColumn("most_us", "most"),
];

const LAUNCH_COLUMNS = [
  {key: "launch", title: "launch", cell: (launch) => launchLink(launch.launch, launch.launch)},
  {key: "kernel", title: "kernel", className: "text name",
   cell: (launch) => [launch.kernel, ...showMarks(marksOf(launch))]},
  {key: "blocks", title: "blocks", className: "wide", greatestFirst: true,
   cell: (launch) => launch.blocks},
  timeColumn("task_us", "time"),
  {className: "meter wide", cell: (launch) => bar(launch.task_us / profile.all.most_us, "MTE2")},
  {key: "bottleneck", title: "bottleneck", className: "text", cell: (launch) => launch.bottleneck},
  {key: "l2_hit_rate", title: "L2 hits", className: "wide",
   cell: (launch) => percent(launch.l2_hit_rate)},
  {key: "has_timeline", title: "timeline", className: "text wide", greatestFirst: true,
   cell: (launch) => launch.has_timeline ? "yes" : ""},
];
for (const launch of launches) launch.has_timeline = Boolean(detailsOf(launch).timeline);

const ROWS_AT_A_TIME = 500;

// `view` holds the address's parameters, and `change` sets one of them.
function showRun(view, change) {
  const {launch_count: count, total_us: total} = profile.all;
  document.title = `${counted(count, "launch", "launches")}: ascsim profile`;
  byId("total").textContent =
    `${counted(count, "launch", "launches")}: ${duration(total)} predicted in all`;
  byId("run-notes").textContent = [
    count > launches.length &&
      `This page lists ${launches.length} of them, including the slowest. The totals cover all.`,
    profile.unmeasured && `${profile.unmeasured}.`].filter(Boolean).join(" ");
  fillTable(byId("kernels"), KERNEL_COLUMNS, profile.kernels, view.get("kernels") ?? "-total_us",
            () => true, (order) => change("kernels", order));

  const filter = view.get("filter") ?? "";
  const isName = profile.kernels.some(({kernel}) => kernel === filter);
  const fits = (text) => text.toLowerCase().includes(filter.toLowerCase());
  const matching = launches.filter((launch) => isName ? launch.kernel === filter :
    [launch.kernel, ...marksOf(launch)].some(fits));
  const limit = Math.max(Number(view.get("rows")) || 0, ROWS_AT_A_TIME);
  // A failed launch is often the shortest, and must not fall off the end.
  const marked =
    new Set(matching.filter((launch) => marksOf(launch).length > 0).slice(0, ROWS_AT_A_TIME));
  const isShown = (launch, rank) => rank < limit || marked.has(launch);
  fillTable(byId("launches"), LAUNCH_COLUMNS, matching, view.get("sort") ?? "-task_us", isShown,
            (order) => change("sort", order));
  if (byId("filter").value !== filter) byId("filter").value = filter;
  byId("filter").oninput = (event) => change("filter", event.target.value);
  const shown = byId("launches").tBodies[0].rows.length;
  byId("shown").textContent = `Showing ${shown} of ${launches.length}`;
  byId("more").hidden = shown === matching.length;
  byId("more").onclick = () => change("rows", 2 * limit);
}
