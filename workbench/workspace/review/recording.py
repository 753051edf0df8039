"""A recorded run as a review walks through it: one stop for each state that the engineer saw."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from workbench.ledger.audit_file.records import Record
from workbench.negotiation.menu import Menu
from workbench.study.model import Study
from workbench.study.reader import digest
from workbench.workspace.history.replay import Replay
from workbench.workspace.review.effects import Effect, with_outcome
from workbench.workspace.snapshot import Snapshot

# After one of these, what the run does is no longer the effect of the decision before it.
_TURNS = ("decision", "study", "reset", "plan", "branch", "merge")


@dataclass(frozen=True, slots=True)
class RecordingStop:
    kind: str
    """A record's kind, `options` for the menu from which a decision was made, or `unrecorded`."""
    frame: int
    record: int
    anchor: str
    """Names the stop in any copy of the audit file, however much has been added since."""
    at: str
    sentence: str
    decision: int = 0


class Recording:
    def __init__(self, records: Sequence[Record], study: Study | None = None) -> None:
        """With `study`, a last stop shows that version if it is not the last one recorded."""
        self.replay = Replay(records)
        self.records, self.head = self.replay.records, self.replay.head
        self._unrecorded: Snapshot | None = None
        stops = list(self._recorded_stops())
        if study is not None and not (stops and self.replay[-1].digest == digest(study)):
            self._unrecorded = self.replay.edited_to(study)
            sentence = "The study was edited after the last record." if stops else "The study has not been run."
            stops.append(RecordingStop("unrecorded", len(self.replay), 0, digest(study), "", sentence))
        self.stops = tuple(stops)
        self.places = {stop.anchor: place for place, stop in enumerate(stops)}

    @property
    def identity(self) -> str:
        """The same for every copy of a run, and for the run as it grows."""
        return self.records[0].hash if self.records else "".join(self.places)

    def snapshot(self, place: int) -> Snapshot:
        stop = self.stops[place]
        if stop.kind == "unrecorded" and self._unrecorded:
            return self._unrecorded
        if stop.kind == "options":
            # The engineer's margin, pins and ranking make the menu of a decision differ from the one first offered.
            return replace(self.replay[stop.frame - 1], menu=self.replay[stop.frame].decisions[-1].menu)
        return self.replay[stop.frame]

    def shown(self, place: int) -> Snapshot:
        """The snapshot, with the verdict and the design that a decision led to."""
        stop = self.stops[place]
        return self._outcomes[stop.frame] if stop.kind == "decision" else self.snapshot(place)

    def menu_at(self, place: int) -> Menu | None:
        """The menu for the paradox at this stop, even if it was recorded only later, or with the decision."""
        for later in range(place, len(self.stops)):
            if later > place and self.stops[later].kind in _TURNS:
                break
            offers = later == place or self.stops[later].kind in ("menu", "options")
            if offers and (menu := self.snapshot(later).menu):
                return menu
        return None

    @cached_property
    def _outcomes(self) -> dict[int, Snapshot]:
        """By frame. Until a run goes on, all that is recorded of a decision's outcome is in the decision."""
        return {stop.frame: with_outcome(self.replay[stop.frame]) for stop in self.stops if stop.kind == "decision"}

    @cached_property
    def effects(self) -> tuple[Effect, ...]:
        """Before and after, for each decision in turn."""
        frames, effects = self.replay.frames, []
        for stop in self.stops:
            if stop.kind == "decision":
                later = range(stop.frame + 1, len(frames))
                end = next((index for index in later if frames[index].kind in _TURNS), len(frames))
                decision = self.replay[stop.frame].decisions[-1]
                after = self.replay[end - 1]
                after = after if after.analysis else self._outcomes[stop.frame]
                effects.append(Effect(decision, self.replay[stop.frame - 1], after))
        return tuple(effects)

    def _recorded_stops(self) -> Iterator[RecordingStop]:
        for index, frame in enumerate(self.replay.frames):
            stop = RecordingStop(
                frame.kind, index, frame.record, self.records[frame.record - 1].hash, frame.at, frame.told
            )
            if frame.kind == "decision":
                decision = self.replay[index].decisions[-1]
                stop = replace(stop, decision=decision.number)
                if decision.menu:
                    sentence = f"The ways out for decision {decision.number}."
                    yield replace(stop, kind="options", anchor=f"{stop.anchor}:options", sentence=sentence)
            yield stop
