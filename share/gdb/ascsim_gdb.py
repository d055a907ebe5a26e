"""Sets gdb up for ascsim. `ascsim gdb` loads this, and so can any gdb before it runs a program."""

import os
import sys
from pathlib import Path
from typing import Optional

import gdb

HERE = Path(__file__).absolute().parent
sys.path.insert(0, str(HERE))
sys.dont_write_bytecode = True
import ascsim_printers  # noqa: E402

TOOLKIT = Path(os.path.normpath(HERE / "../.."))
# The toolkit's folders may be links, and a compiler records either spelling.
OWN_FOLDERS = {
    spelling
    for header in (TOOLKIT / "include/kernel_operator.h", TOOLKIT / "share/python/binding.h")
    for spelling in (header.parent, header.parent.resolve(), header.resolve().parent)
}
DEEPEST_HEADER = 6
STARTERS = ("ascsim::RunKernel<", "ascsim::RunOn")


def is_users(frame: gdb.Frame) -> bool:
    table = frame.find_sal().symtab
    if table is None or Path(table.objfile.filename).resolve().name == "libascsim.so":
        return False
    # A kernel's function runs once on the host, only to start the blocks.
    newer = frame.newer()
    if newer is not None and (newer.name() or "").startswith(STARTERS):
        return False
    file = Path(table.fullname())
    system = file.parts[:3] == ("/", "usr", "include") or not file.exists()
    return not system and OWN_FOLDERS.isdisjoint(file.resolve().parents)


def show_error() -> None:
    gdb.write("\n" + ascsim_printers.exported_text("ascsim_debugger_error") + "\n")
    frame: Optional[gdb.Frame] = gdb.newest_frame()
    while frame is not None and not is_users(frame):
        frame = frame.older()
    if frame is not None:
        frame.select()
        gdb.execute("frame")


def stop_at_errors() -> None:
    pending = gdb.parameter("breakpoint pending")
    gdb.execute("set breakpoint pending on")
    gdb.execute("break -qualified ascsim_debugger_stop", to_string=True)
    gdb.execute("set breakpoint pending " + {None: "auto", True: "on", False: "off"}[pending])
    stop = gdb.breakpoints()[-1]
    stop.silent = True
    gdb.events.stop.connect(
        lambda event: show_error() if stop in getattr(event, "breakpoints", ()) else None
    )


def skip_own_headers() -> None:
    for folder in OWN_FOLDERS:
        for depth in range(1, DEEPEST_HEADER + 1):  # A star matches no slash.
            pattern = str(folder) + "/*" * depth
            quoted = pattern.replace("\\", "\\\\").replace('"', '\\"')
            gdb.execute(f'skip -gfile "{quoted}"', to_string=True)


# One thread keeps the blocks in order, and the time spent at a breakpoint is no hang.
for name, value in (("ASCSIM_DEBUGGER", "1"), ("ASCSIM_THREADS", "1"), ("ASCSIM_TIMEOUT", "0")):
    gdb.execute(f"set environment {name} {os.environ.get(name) or value}")
gdb.pretty_printers.append(ascsim_printers.printer_for)
stop_at_errors()
skip_own_headers()
