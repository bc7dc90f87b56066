"""All that has been done with one table, as bytes and plain values. It is small enough to keep while it is not open."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from samescale.briefing.outline import files_of_slides, short_fingerprint
from samescale.briefing.settings import SLIDES
from samescale.keeping.carrying import sheet_of
from samescale.keeping.earlier_formats import OtherReading
from samescale.keeping.found_table import Found, read_as_found, with_roles_as_found
from samescale.notes import counted
from samescale.questions.shape.editing import StepChange
from samescale.study.source import Source, Upload
from samescale.study.study import Guess, Study

_IN_USE = ("recipe", "batch")


@dataclass(frozen=True, eq=False)
class Work:
    """A `sample` is shared by all visitors, so it is held as it is, and any other table is read again.

    `seen` has the defaults behind the results that were shown. `done` and `undone` are the changes to the steps.
    `uncorrected` has this sheet as it was before each correction, and `sheets` the file's others as they were left.
    """

    table: Upload
    sample: Source | None = None
    sheet: tuple[str | None, int] = (None, 1)
    description: Mapping[str, Any] = field(default_factory=dict)
    next_batch: Upload | None = None
    found: Found = field(default_factory=dict)
    files: Mapping[str, Upload] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    snapshot: Mapping[str, Guess] = field(default_factory=dict)
    seen: Mapping[str, Guess] = field(default_factory=dict)
    done: tuple[StepChange, ...] = ()
    undone: tuple[StepChange, ...] = ()
    uncorrected: tuple["Work", ...] = ()
    sheets: tuple["Work", ...] = ()
    other_reading: OtherReading | None = None  # until the analyst has settled it

    @classmethod
    def of(cls, study: Study) -> Self:
        source = study.source
        return cls(
            source.upload or Upload(source.title, source.original.data),
            source if source.sample else None,
            sheet_of(source),
            source.description,
            source.next_batch,
            source.found,
            study.files,
            study.settings,
            study.snapshot,
        )

    def source(self) -> Source:
        if self.sample:
            return self.sample
        source = read_as_found(self.table, self.found).described(self.description, self.next_batch)
        return with_roles_as_found(source, self.found)

    @property
    def uploads(self) -> list[Upload]:
        """The analyst's own."""
        table = [] if self.sample else [self.table, *filter(None, [self.next_batch])]
        return [*table, *self.files.values()]

    @property
    def title(self) -> str:
        slides = len(self.settings.get(SLIDES.name) or ())
        return self.table.name + (f", with {counted(slides, 'slide')}" if slides else "")

    def holding(self, name: str, file: Upload) -> Self:
        """With another recipe or batch. The one that it replaces stays for as long as a slide uses it."""
        earlier = {short_fingerprint(own): own for own in filter(None, [self.files.get(name)])}
        return replace(self, files={**self.files, **earlier, name: file}).without_spare_files()

    def without_spare_files(self) -> Self:
        versions: list[Work] = [self, *self.uncorrected, *self.sheets]
        used = {own for work in versions for own in files_of_slides(work.settings)}
        used -= {short_fingerprint(self.files[name]) for name in _IN_USE if name in self.files and used}
        return replace(self, files={name: file for name, file in self.files.items() if name in (*_IN_USE, *used)})

    def without(self, data: bytes) -> Self | None:
        """None if that very upload is its table. An equal file of another's stays."""
        if not self.sample and self.table.data is data:
            return None
        files = {name: file for name, file in self.files.items() if file.data is not data}
        return self if len(files) == len(self.files) else replace(self, files=files)


@dataclass(frozen=True, eq=False)
class Kept:
    """One tab's work: what is open, if anything, and what was `set_aside` for it, the latest first."""

    open: Work | None = None
    set_aside: tuple[Work, ...] = ()

    @property
    def uploads(self) -> list[Upload]:
        return [upload for work in filter(None, (self.open, *self.set_aside)) for upload in work.uploads]

    def without(self, data: bytes) -> "Kept":
        left = (work.without(data) for work in self.set_aside)
        return Kept(self.open and self.open.without(data), tuple(filter(None, left)))
