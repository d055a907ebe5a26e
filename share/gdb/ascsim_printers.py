"""Prints tensors as their values, half and bfloat16 as numbers, and queues as their state."""

import json
import struct
from typing import Any, Iterator, Optional, Tuple

import gdb


def read(address: int, form: str) -> Any:
    data = gdb.selected_inferior().read_memory(address, struct.calcsize(form))
    return struct.unpack(form, bytes(data))[0]


def exported_text(symbol: str) -> str:
    """See src/host/debugger.cpp."""
    return str(gdb.parse_and_eval(f"*(const char**)&{symbol}").string("utf-8", "replace"))


def short_name(kind: gdb.Type) -> str:
    return str(kind.unqualified()).replace("AscendC::", "")


def position_name(value: gdb.Value) -> str:
    return str(value).rpartition("::")[2].replace("LCM", "VECCALC")


class Float16Printer:
    def __init__(self, value: gdb.Value, is_half: bool) -> None:
        self._bits = int(value["bits"])
        self._is_half = is_half

    def to_string(self) -> str:
        """With enough digits to tell any two values apart."""
        if self._is_half:
            return format(struct.unpack("e", struct.pack("H", self._bits))[0], ".5g")
        return format(struct.unpack("f", struct.pack("I", self._bits << 16))[0], ".4g")


class TensorPrinter:
    def __init__(self, value: gdb.Value, kind: gdb.Type, is_local: bool) -> None:
        view = value["view_"]
        self._name = short_name(kind)
        self._element = kind.template_argument(0).strip_typedefs()
        if (self._element.tag or "").startswith("AscendC::TensorTrait<"):
            self._element = self._element.template_argument(0).strip_typedefs()
        self._address = int(view["address"])
        self._memory = str(view["memory"]).rpartition("::k")[2].upper()
        size = self._element.sizeof
        stated = int(value["bytes_"]) // size if is_local else int(value["size_"])
        room = max(int(view["end"]) - self._address, 0) // size
        self._count = min(stated, room) if stated or is_local else room

    def to_string(self) -> str:
        if self._address == 0:
            return f"{self._name} with no buffer"
        return f"{self._name} of {self._count} in {self._memory}"

    def children(self) -> Iterator[Tuple[str, Any]]:
        first = gdb.Value(self._address).cast(self._element.pointer())
        is_byte = self._element.code == gdb.TYPE_CODE_INT and self._element.sizeof == 1
        for index in range(self._count if self._address else 0):
            yield f"[{index}]", int(first[index]) if is_byte else first[index]

    def display_hint(self) -> str:
        return "array"


class BufferPrinter:
    def __init__(self, value: gdb.Value, kind: gdb.Type) -> None:
        self._bytes = int(value["view_"]["end"]) - int(value["view_"]["begin"])
        self._name = f"TBuf<{position_name(kind.template_argument(0))}>"

    def to_string(self) -> str:
        return f"{self._name} of {self._bytes} bytes"


class QueuePrinter:
    """A queue holds only a number. The core that this thread is running has its state."""

    def __init__(self, value: gdb.Value, kind: gdb.Type, positions: int) -> None:
        self._id = int(value["id_"])
        places = [position_name(kind.template_argument(i)) for i in range(positions)]
        depth = int(kind.template_argument(positions))
        self._name = f"{short_name(kind).partition('<')[0]}<{', '.join(places)}, {depth}>"

    def to_string(self) -> str:
        core = int(gdb.parse_and_eval("(unsigned long)ascsim_current_core"))
        if core == 0:
            return f"{self._name} outside a kernel"
        layout = json.loads(exported_text("ascsim_debugger_layout"))
        in_queue, in_buffer = layout["queue"], layout["buffer"]
        queue = core + layout["queues"] + self._id % layout["slots"] * in_queue["bytes"]
        if self._id == 0 or read(queue + in_queue["id"], "I") != self._id:
            return f"{self._name} with no buffers"
        count = read(queue + in_queue["buffer_count"], "B")
        slots = read(queue + in_queue["buffers"], f"{count}s")
        buffers = [core + layout["buffers"] + slot * in_buffer["bytes"] for slot in slots]
        sizes = {read(at + in_buffer["size"], "I") for at in buffers}
        tickets = (read(at + in_buffer["ticket"], "I") for at in buffers)
        free = sum(ticket & in_buffer["free_bit"] != 0 for ticket in tickets)
        added, taken = (read(queue + in_queue[count], "B") for count in ("enqueued", "dequeued"))
        enqueued = (added - taken) % 256
        return (
            f"{self._name} of {count} x {' or '.join(map(str, sorted(sizes)))} bytes: "
            f"{enqueued} enqueued, {count - free - enqueued} held, {free} free"
        )


def printer_for(value: gdb.Value) -> Optional[Any]:
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_REF:
        value = value.referenced_value()
        kind = value.type.strip_typedefs()
    name = (kind.unqualified().tag or "").partition("<")[0]
    try:
        if name in ("half", "bfloat16_t"):
            return Float16Printer(value, name == "half")
        if name in ("AscendC::LocalTensor", "AscendC::GlobalTensor"):
            return TensorPrinter(value, kind, name == "AscendC::LocalTensor")
        if name == "AscendC::TBuf":
            return BufferPrinter(value, kind)
        if name in ("AscendC::TQue", "AscendC::TQueBind"):
            return QueuePrinter(value, kind, 1 if name == "AscendC::TQue" else 2)
    except (gdb.error, RuntimeError):
        pass  # Parts of it are optimised out, so gdb shows the parts that are left.
    return None
