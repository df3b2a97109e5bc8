"""A platform at one clock and voltage, and the current that it draws there."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ciphermote.errors import UserError
from ciphermote.profiles.base import Evidence, weakest
from ciphermote.profiles.hardware import CurrentPoint, Platform


def same_setting(a: float, b: float) -> bool:
    """Whether two clocks or voltages are the same but for rounding, like 7.37 and 7.3728 MHz."""
    return abs(a - b) <= 0.005 * max(a, b)


def current_at(points: list[CurrentPoint], clock_hz: float, voltage: float) -> float:
    """Amperes: linear in the clock at each listed voltage, then current per volt linear in the voltage."""
    if not points:
        return math.nan
    voltages = sorted({point.voltage_v for point in points})
    rows = [sorted((p.clock_mhz, p.current_ma) for p in points if p.voltage_v == v) for v in voltages]
    per_volt = [_over_clock(row, clock_hz / 1e6) / v for row, v in zip(rows, voltages, strict=True)]
    return float(np.interp(voltage, voltages, per_volt)) * voltage * 1e-3


def _over_clock(row: list[tuple[float, float]], clock: float) -> float:
    segments = list(pairwise(row)) or [((0.0, 0.0), row[0])]
    (x0, y0), (x1, y1) = next((segment for segment in segments if clock <= segment[1][0]), segments[-1])
    line = y0 + (y1 - y0) * (clock - x0) / (x1 - x0)
    if clock < x0:
        return max(line, y0 * clock / x0)
    return max(line, y1) if clock > x1 else line


@dataclass(frozen=True)
class Board:
    name: str
    platform: Platform
    clock_hz: float
    voltage: float
    development_board: bool = False

    def __post_init__(self) -> None:
        platform = self.platform
        if not (0 < self.clock_hz < math.inf and 0 < self.voltage < math.inf):
            raise UserError(f"The clock and voltage of {self.name} must be above 0.")
        if platform.max_clock_mhz and self.clock_hz > platform.max_clock_mhz * 1.005e6:
            raise UserError(
                f"{self.name} runs at {platform.max_clock_mhz:g} MHz at most, "
                f"not {self.clock_hz / 1e6:g} MHz."
            )
        if platform.min_voltage_v and self.voltage < platform.min_voltage_v - 1e-9:
            raise UserError(
                f"{self.name} needs at least {platform.min_voltage_v:g} V, not {self.voltage:g} V."
            )
        if platform.max_voltage_v and self.voltage > platform.max_voltage_v + 1e-9:
            raise UserError(
                f"{self.name} takes at most {platform.max_voltage_v:g} V, not {self.voltage:g} V."
            )
        if platform.speed_grades:
            voltages, clocks = zip(
                *sorted((g.voltage_v, g.clock_mhz) for g in platform.speed_grades), strict=True
            )
            limit = float(np.interp(self.voltage, voltages, clocks))
            if self.clock_hz > limit * 1.005e6:
                raise UserError(
                    f"At {self.voltage:g} V, {self.name} runs at {limit:g} MHz at most, "
                    f"not {self.clock_hz / 1e6:g} MHz. Lower the clock or raise the voltage."
                )

    @property
    def _is_listed(self) -> bool:
        points: list[Platform | CurrentPoint] = [self.platform, *self.platform.active_current]
        return any(self.runs_at(point.clock_mhz, point.voltage_v) for point in points)

    @property
    def evidence(self) -> Evidence:
        """The platform's, or scaled at a clock and voltage that its profile does not list."""
        return self.platform.evidence if self._is_listed else weakest(self.platform.evidence, "scaled")

    @property
    def limit_warning(self) -> str:
        """Why the chip may not run here, or an empty string if the profile says that it does."""
        platform = self.platform
        if self._is_listed:
            return ""
        if self.clock_hz > platform.clock_mhz * 1.005e6 and not (
            platform.max_clock_mhz or platform.speed_grades
        ):
            missing = "max_clock_mhz"
        elif self.voltage < platform.voltage_v * 0.995 and not platform.min_voltage_v:
            missing = "min_voltage_v"
        elif self.voltage > platform.voltage_v * 1.005 and not platform.max_voltage_v:
            missing = "max_voltage_v"
        else:
            return ""
        return (
            f"The platform {self.name} has no {missing}, so it may not run at "
            f"{self.clock_hz / 1e6:g} MHz and {self.voltage:g} V"
        )

    @property
    def mcus(self) -> list[str]:
        """The folders under ciphers/ that it may use: its own, then those with the same core."""
        return [mcu.strip().lower() for mcu in (self.platform.mcu, *self.platform.same_core_mcus)]

    def unchecked_at(self, clock_mhz: float, voltage: float) -> "Board":
        """The same chips where a source measured them, which may be beyond this platform's limits."""
        limits = dict.fromkeys(("max_clock_mhz", "min_voltage_v", "max_voltage_v"))
        platform = self.platform.model_copy(update={**limits, "speed_grades": []})
        return Board(self.name, platform, clock_mhz * 1e6, voltage)

    def runs_at(self, clock_mhz: float, voltage: float) -> bool:
        return same_setting(self.clock_hz, clock_mhz * 1e6) and same_setting(self.voltage, voltage)

    @property
    def adds_board_draw(self) -> bool:
        """Whether a development board's own draw comes on top of the chips'."""
        return self.development_board and self.platform.models == "chips"

    @property
    def active_or_nan(self) -> float:
        platform = self.platform
        chip = current_at(platform.active_current, self.clock_hz, self.voltage)
        if not self.adds_board_draw:
            return chip
        whole = platform.development_board.active_current_ma if platform.development_board else None
        if whole is None:
            return math.nan
        if not platform.active_current:
            return whole * 1e-3 if self.runs_at(platform.clock_mhz, platform.voltage_v) else math.nan
        usual = current_at(platform.active_current, platform.clock_mhz * 1e6, platform.voltage_v)
        return chip + max(0.0, whole * 1e-3 - usual)

    @property
    def sleep_or_nan(self) -> float:
        if self.adds_board_draw:
            whole = self.platform.development_board
            return math.nan if not whole or whole.sleep_current_ma is None else whole.sleep_current_ma * 1e-3
        return math.nan if self.platform.sleep_current_ua is None else self.platform.sleep_current_ua * 1e-6

    def active_current(self) -> float:
        """Amperes; an error that names the figure if the profile lacks it."""
        return self._known(self.active_or_nan, "active_current", "development_board.active_current_ma")

    def sleep_current(self) -> float:
        return self._known(self.sleep_or_nan, "sleep_current_ua", "development_board.sleep_current_ma")

    def _known(self, amperes: float, chip_field: str, board_field: str) -> float:
        if math.isnan(amperes):
            field = board_field if self.adds_board_draw else chip_field
            raise UserError(
                f"The platform {self.name} has no {field} for this "
                "clock and voltage, so it gives times but no energy or lifetime. "
                f"Add the figure to a copy of platforms/{self.name}.json in your models/ folder."
            )
        return amperes
