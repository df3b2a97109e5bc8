"""Writes one run as an .ini file without iterations, and maps the simulator's line numbers back."""

import os
import re
import uuid
from collections.abc import Sequence
from pathlib import Path

from ciphermote.scenario import Entry


class FlatIni:
    """OMNeT++ resolves a relative path from the file that holds it, so each entry stays in its folder."""

    def __init__(self, folder: Path, entries: Sequence[Entry]) -> None:
        stem = f"run-{uuid.uuid4().hex[:8]}"
        self.path = folder / f"{stem}.ini"
        self._places: dict[str, str] = {}
        lines = ["[General]"]
        for index, entry in enumerate(entries):
            line = f"{entry.key} = {entry.value}".replace("\n", " ")
            if entry.folder == folder:
                lines.append(line)
                self._places[f"{stem}.ini:{len(lines)}"] = entry.where
            else:
                part = entry.folder / f"{stem}-{index}.ini"
                part.parent.mkdir(parents=True, exist_ok=True)
                part.write_text(line + "\n", encoding="utf-8")
                lines.append(f"include {os.path.relpath(part, folder)}")
                self._places[f"{part.name}:1"] = entry.where
        self.path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        self._folders = {str(entry.folder) for entry in entries} | {str(folder)}

    def in_users_terms(self, message: str) -> str:
        if ".ini:" not in message:  # Each run has another pattern, and compiling one is slow.
            return message
        folders = "|".join(re.escape(folder + "/") for folder in self._folders)
        pattern = rf"(?:{folders})?(run-\w{{8}}(?:-\d+)?\.ini:\d+)"
        return re.sub(pattern, lambda match: self._places.get(match[1], match[0]), message)
