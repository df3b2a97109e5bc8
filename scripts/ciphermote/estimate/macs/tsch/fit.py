"""Which slot a node's cipher meets: the twin of mac/tsch/SlotFit.cc."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ciphermote.errors import UserError
from ciphermote.estimate.firmware import Firmware
from ciphermote.estimate.macs.base import PHY_BYTES
from ciphermote.estimate.packets import CHECKSUM_BYTES, FRAME_BYTES
from ciphermote.profiles.timeslots import Timeslot

UNICAST_HEADER_BYTES, BROADCAST_HEADER_BYTES = 21, 14
ENHANCED_ACK_BYTES, ENHANCED_BEACON_BYTES = 17, 35
"""Without security and checksum."""


@dataclass(frozen=True)
class Deadline:
    between: str
    available: float
    steps: Mapping[str, float]

    @property
    def margin(self) -> float:
        return self.available - sum(self.steps.values())


def tightest(slot: Timeslot, kind: Firmware, turnaround: float) -> Deadline:
    """For a full frame and its acknowledgement."""
    frame, ack = (
        kind.link.hop(kind.link.capacity),
        kind.link.mac_frame(ENHANCED_ACK_BYTES, 0, encrypted=False),
    )
    byte, ack_bytes = 8 / kind.radio.bitrate_bps, ack.bytes + CHECKSUM_BYTES
    start = turnaround + (PHY_BYTES - 1) * byte
    before, between = slot.tx_offset_us * 1e-6, slot.tx_ack_delay_us * 1e-6
    driver = kind.driver
    sending = {
        "secure it": frame.encrypt.seconds,
        "load it": driver.load(FRAME_BYTES),
        "start sending": start,
    }
    answering = {
        "read the frame": driver.read(FRAME_BYTES),
        "verify it": frame.decrypt.seconds,
        "secure the ACK": ack.encrypt.seconds,
        "load that": driver.load(ack_bytes),
        "start sending": start,
    }
    closing = {
        "send the frame": (1 + FRAME_BYTES) * byte,
        "receive the ACK": max((1 + ack_bytes) * byte, slot.ack_wait_us * 0.5e-6),
        "read it": driver.read(ack_bytes),
        "verify it": ack.decrypt.seconds,
    }
    deadlines = (
        Deadline("before the frame", before, sending),
        Deadline("between the frame and its ACK", between, answering),
        Deadline("for the frame, its ACK and what follows", slot.slot_us * 1e-6 - before - between, closing),
    )
    return min(deadlines, key=lambda deadline: deadline.margin)


def settle(kinds: Sequence[Firmware], turnaround: float, wanted: str) -> tuple[Timeslot, float]:
    """The template of this name, or for `fit` the shortest that all meet; and the least margin in it."""
    library = kinds[0].library
    templates = library.timeslots() if wanted == "fit" else {wanted: library.timeslot(wanted)}
    guard, why = max(dict(kind.spec.mac_keys)["guardTime"] for kind in kinds), ""
    for name, slot in templates.items():
        missed, kind = min(
            ((tightest(slot, k, turnaround), k) for k in kinds), key=lambda pair: pair[0].margin
        )
        if missed.margin < 0:
            terms = " + ".join(f"{_us(time)} to {step}" for step, time in missed.steps.items() if time > 0)
            cipher = "no cipher" if kind.link.cipher.is_none else kind.link.cipher.name
            why = (
                f"The timeslot {name} leaves {_us(missed.available)} {missed.between}, but {kind.board.name} "
                f"with {cipher} needs {_us(missed.available - missed.margin)}: {terms}"
            )
        elif guard / 2 > slot.tx_offset_us / 1e6:
            why = (
                f"The timeslot {name} leaves {slot.tx_offset_us} us before the frame, but half of the "
                f"guardTime is {_us(guard / 2)}"
            )
        else:
            return slot, missed.margin
    if wanted == "fit":
        raise UserError(f"{why}. No template is longer: use a faster cipher, or add one to models/timeslots.")
    raise UserError(f'{why}. Set timeslot = "fit" for the shortest that does.')


def _us(seconds: float) -> str:
    return f"{seconds * 1e6:.0f} us"
