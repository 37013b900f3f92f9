"""What a reader is asked, and how it answers."""

import zipfile
from dataclasses import dataclass, field
from pathlib import Path


class Refusal(Exception):
    """Its text is for the user."""


def say(kind: str, text: str) -> None:
    print("\nlucida", kind, " ".join(text.split())[:400], flush=True)


@dataclass
class Job:
    path: Path
    variant: str
    most_bytes: int
    most_instances: int
    warnings: set[str] = field(default_factory=set)
    percent: int = 0

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            say("warning", text)
        self.warnings.add(text)

    def depend_on(self, path: Path) -> None:
        """The result would differ if this other file did, or if it came into being. It may be a folder."""
        if path.exists() and not path.is_file() and not path.is_dir():  # reading a pipe might never end
            raise Refusal(f"it refers to {path}, which is no regular file")
        print("\nlucida file", path, flush=True)

    def report(self, done: int, total: int) -> None:
        if (percent := 100 * done // max(total, 1)) > self.percent:
            self.percent = percent
            say("progress", str(percent))

    def check_instances(self, count: int) -> None:
        if count > self.most_instances:
            raise Refusal(f"it has more than the limit of {self.most_instances} instances")

    def check_bytes(self, count: int) -> None:
        if count > self.most_bytes:
            raise Refusal(f"it expands to more than the limit of {self.most_bytes >> 20} MiB")

    def open_archive(self) -> zipfile.ZipFile:
        archive = zipfile.ZipFile(self.path)
        self.check_bytes(sum(entry.file_size for entry in archive.infolist()))
        return archive
