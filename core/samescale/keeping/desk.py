"""One visitor's desk: the work that is open, and earlier work that was set aside. Nothing on it is lost unasked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from samescale.briefing.settings import SLIDES
from samescale.catalogue import SETTINGS
from samescale.keeping.carrying import (
    carried_settings,
    carried_snapshot,
    is_corrected,
    sheet_of,
    slides_on_the_same_rows,
)
from samescale.keeping.earlier_formats import OtherReading
from samescale.keeping.work import Kept, Work
from samescale.notes import Note, counted, quoted
from samescale.preparing.steps.leave_out import PageStep
from samescale.questions.shape.editing import StepChange, undone, with_steps_changed, without_features
from samescale.reuse import Run
from samescale.study.source import Source, Upload
from samescale.study.study import Study
from samescale.study.validation import declaration_of, validate

MOST_SET_ASIDE = 3
_MOST_UNDOS = 100


class Desk:
    """While no table is open, `source` is None and `work` may not be asked for."""

    def __init__(self) -> None:
        self.source: Source | None = None
        self.kept = Kept()

    @property
    def work(self) -> Work:
        if self.kept.open is None:
            raise LookupError("No table is open.")
        return self.kept.open

    def study(self, run: Run) -> Study:
        if self.source is None:
            raise LookupError("No table is open.")
        return Study(self.source, self.work.settings, run, self.work.files, self.work.snapshot)

    def study_to_save(self, run: Run) -> Study:
        """With every default that its owner has seen in its snapshot."""
        study = self.study(run)
        seen = {name: guess for name, guess in self.work.seen.items() if guess.holds_in(study)}
        return replace(study, snapshot={**study.guesses(), **seen})

    def change(self, **changes: Any) -> None:
        self.kept = replace(self.kept, open=replace(self.work, **changes))

    def note_seen(self, study: Study) -> None:
        if study.source is self.source:
            self.change(seen={**self.work.seen, **study.guesses()})

    def hold(self, name: str, file: Upload) -> None:
        self.kept = replace(self.kept, open=self.work.holding(name, file))

    # Opening

    def resume(self, kept: Kept) -> None:
        self.source = kept.open.source() if kept.open else None
        self.kept = kept

    def open(self, study: Study, other_reading: OtherReading | None = None) -> list[Note]:
        """With its own settings, as a project or a link has them."""
        return self._take_up(replace(Work.of(study), other_reading=other_reading), study.source)

    def open_table(self, source: Source) -> list[Note]:
        """With the settings that still apply. The very file that is open stays as it is."""
        if self.source is None:
            return self.open(Study(source))
        if source.table.fingerprint == self.source.table.fingerprint and source.sample == self.source.sample:
            return []
        had_slides = bool(self.work.settings.get(SLIDES.name)) and is_corrected(self.source, source)
        message = f"Your choices hold for this file too. Its slides stay with {quoted(self.work.table.name)}."
        notes = (
            [Note("slides-stay", message, "To rework them on this one, load that one's settings.")]
            if had_slides
            else []
        )
        return [*notes, *self.open(self._carried_to(source))]

    def _carried_to(self, source: Source) -> Study:
        before = self.source or source
        settings = carried_settings(self.work.settings, before, source)
        return Study(source, settings, snapshot=carried_snapshot(self.work.snapshot, before, source))

    def go_back_to(self, work: Work) -> list[Note]:
        if work not in self.kept.set_aside:  # the second of two clicks
            return []
        source = work.source()
        self.kept = replace(self.kept, set_aside=tuple(own for own in self.kept.set_aside if own is not work))
        return self._take_up(work, source)

    def _take_up(self, work: Work, source: Source) -> list[Note]:
        """Past the limit, work in which nothing was chosen makes way first, and then the oldest."""
        old = self.kept.open
        aside = [*([old] if old and (old.uploads or _has_choices(old)) else []), *self.kept.set_aside]
        notes = []
        if len(aside) > MOST_SET_ASIDE:
            dropped = min(reversed(aside[1:]), key=_has_choices)
            aside.remove(dropped)
            message = f"Up to {MOST_SET_ASIDE} tables are set aside, so {quoted(dropped.table.name)} is no longer."
            notes = [Note("set-aside-full", message, severity="warning")] if _has_choices(dropped) else []
        self.source, self.kept = source, Kept(work, tuple(aside))
        return notes

    def let_go(self, held: Work | Upload) -> list[Upload]:
        """Of work that is set aside, or of a further file. It gives the files that the open work does not also use."""
        if isinstance(held, Work):
            self.kept = replace(self.kept, set_aside=tuple(own for own in self.kept.set_aside if own is not held))
        else:
            self.change(files={name: file for name, file in self.work.files.items() if file is not held})
        in_use = [upload.data for upload in self.kept.open.uploads] if self.kept.open else []
        return [upload for upload in (held.uploads if isinstance(held, Work) else [held]) if upload.data not in in_use]

    def forget(self, data: bytes) -> None:
        self.kept = self.kept.without(data)
        self.source = self.source if self.kept.open else None

    # Correcting how the file is read

    def correct(self, overrides: Mapping[str, Any]) -> list[Note]:
        """Another sheet comes back as it was left. Raises InputError, and changes nothing, if it cannot be read so."""
        old, before = self.work, self.source
        source = replace(old.table, overrides=overrides).read()
        if before is None or sheet_of(source) == old.sheet:
            source = source.described(old.description, old.next_batch)
        new = Work.of(replace(self._carried_to(source), files=old.files))
        notes = []
        earlier = replace(old, files={}, sheets=())
        if new.sheet == old.sheet:
            uncorrected = (*old.uncorrected, replace(earlier, uncorrected=()))[-_MOST_UNDOS:]
            new = replace(new, done=old.done, undone=old.undone, uncorrected=uncorrected, sheets=old.sheets)
            new = replace(new, other_reading=old.other_reading)
            if gone := len(old.settings.get(SLIDES.name) or ()) - len(new.settings.get(SLIDES.name) or ()):
                message = f"The briefing has lost {counted(gone, 'slide')} about what is no longer in the table."
                notes.append(Note("slides-gone", message, "Undo the correction to get that back.", "warning"))
        else:
            if left := next((own for own in old.sheets if own.sheet == new.sheet), None):
                new = left
                source = left.source()
            sheets = (*(own for own in old.sheets if own is not left), earlier)
            new = replace(new, files=old.files, sheets=sheets)
        self.source, self.kept = source, replace(self.kept, open=new)
        return notes

    def undo_correction(self) -> None:
        """Settings that the correction made unusable come back, and any that were chosen since stay if they can."""
        old = self.work
        if not old.uncorrected:
            return
        *earlier, before = old.uncorrected
        source = before.source()
        corrected, self.source = self.source or source, source
        left = carried_settings(before.settings, source, corrected)
        untouched = {name: value for name, value in before.settings.items() if old.settings.get(name) == left.get(name)}
        chosen = dict(old.settings)
        if slides := chosen.get(SLIDES.name):
            chosen |= SLIDES.set_to(slides_on_the_same_rows(slides, corrected, source))
        settings = {**validate(Study(source), chosen, SETTINGS)[0], **untouched}
        since: dict[str, Any] = {"files": old.files, "done": old.done, "undone": old.undone, "sheets": old.sheets}
        since["other_reading"] = old.other_reading
        self.kept = replace(self.kept, open=before)
        self.change(settings=settings, uncorrected=tuple(earlier), **since)

    # The steps

    def change_steps(
        self, steps: Sequence[PageStep], within: Mapping[str, Any], run: Run, describing: Sequence[str] = ()
    ) -> None:
        """The new columns that are only for `describing` rows are kept out of the features."""
        before = self.work.settings
        after = without_features(with_steps_changed(self.study(run), steps, within, SETTINGS), describing).settings
        if after != before:
            self.change(settings=after, done=(*self.work.done, StepChange(before, after))[-_MOST_UNDOS:], undone=())

    def undo(self, run: Run) -> None:
        if self.work.done:
            back = self._reverse(self.work.done[-1], run)
            self.change(done=self.work.done[:-1], undone=(*self.work.undone, back))

    def redo(self, run: Run) -> None:
        if self.work.undone:
            again = self._reverse(self.work.undone[-1], run)
            self.change(done=(*self.work.done, again), undone=self.work.undone[:-1])

    def _reverse(self, change: StepChange, run: Run) -> StepChange:
        before = self.work.settings
        self.change(settings=undone(self.study(run), change, SETTINGS).settings)
        return StepChange(before, self.work.settings)


def _has_choices(work: Work) -> bool:
    """Beyond those that go on to the next table anyway."""
    own = (declaration_of(name, SETTINGS).about in ("rows", "columns") for name in work.settings)
    return any(own) or bool(work.files or work.sheets or work.table.overrides)
