"""Loading templates quickly. Finding and compiling them is otherwise most of the work of a small build."""

import pickle
from contextlib import suppress
from pathlib import Path

from jinja2 import BytecodeCache, FileSystemBytecodeCache, FileSystemLoader
from jinja2.bccache import Bucket

from reprocheck.archive.source import fingerprint


class ThemeLoader(FileSystemLoader):
    """Loads a theme's hidden files, but does not list them: Material hides over ten thousand icons there."""

    def list_templates(self) -> list[str]:
        return sorted(
            {
                path.relative_to(folder).as_posix()
                for folder in self.searchpath
                for top in Path(folder).glob("[!.]*")
                for path in (top, *top.rglob("*"))
                if path.is_file()
            }
        )


def compiled_templates() -> BytecodeCache | None:
    """Kept in Jinja's own temporary folder, which only this user can open. None where it cannot be had."""
    try:
        return _Compiled()
    except (OSError, RuntimeError):
        return None


class _Compiled(FileSystemBytecodeCache):
    """One file a template, replaced when it is outdated. A fault here costs only time."""

    def __init__(self) -> None:
        super().__init__(pattern="reprocheck-%s.cache")
        self._fingerprint = fingerprint()

    def get_cache_key(self, name: str, filename: str | None = None) -> str:
        return super().get_cache_key(name)

    def get_source_checksum(self, source: str) -> str:
        """Compiled code also depends on Jinja's settings and on our filters."""
        return super().get_source_checksum(self._fingerprint + source)

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)
