"""Going back, in bounded memory: undo and redo of edits, and the last seconds of motion."""

from bisect import bisect_left
from collections import deque
from dataclasses import dataclass

from pliant import Snapshot, World
from pliant._playground.editor.design import Design

MOST_EDITS = 300
MOST_UNDO_BYTES = 128 << 20
SPAN = 20.0
"""Seconds of motion that a timeline holds."""
MOST_TIMELINE_BYTES = 128 << 20


@dataclass(frozen=True)
class DocumentState:
    """A moment of a document. Restarting or reloading a scene gives it another world."""

    world: World
    snapshot: Snapshot
    design: Design
    version: int  # every edit makes a new one
    draft: str  # where it is kept until it is saved

    @property
    def time(self) -> float:
        return self.snapshot.time

    @property
    def nbytes(self) -> int:
        return self.snapshot.nbytes + self.design.snapshot.nbytes


class History:
    def __init__(self) -> None:
        self.undoable: deque[tuple[str, DocumentState]] = deque(maxlen=MOST_EDITS)
        self.redoable: deque[tuple[str, DocumentState]] = deque()
        self._gesture: object = None

    def note(self, label: str, before: DocumentState, gesture: object = None) -> None:
        """Edits in a row that name the same `gesture`, as a slider's do, count as one."""
        if gesture is None or gesture is not self._gesture:
            self.undoable.append((label, before))
            held = sum(state.nbytes for _, state in self.undoable)
            while held > MOST_UNDO_BYTES and len(self.undoable) > 1:
                held -= self.undoable.popleft()[1].nbytes
        self.redoable.clear()
        self._gesture = gesture

    def forget(self, labels: set[str]) -> None:
        for entries in (self.undoable, self.redoable):
            kept = [entry for entry in entries if entry[0] not in labels]
            entries.clear()
            entries.extend(kept)

    def travel(self, now: DocumentState, *, back: bool) -> tuple[str, DocumentState]:
        """The edit to undo or redo, and the state to go to. The opposite move returns to `now`."""
        source, sink = (self.undoable, self.redoable) if back else (self.redoable, self.undoable)
        label, state = source.pop()
        sink.append((label, now))
        self._gesture = None
        return label, state


class RewindBuffer:
    """States in order of time. A world too large to keep every step keeps fewer, evenly spread."""

    def __init__(self) -> None:
        self.states: deque[DocumentState] = deque()
        self.nbytes = 0

    def is_due(self, time: float) -> bool:
        last = self.states[-1]
        return time - last.time > SPAN * last.snapshot.nbytes / MOST_TIMELINE_BYTES

    def add(self, state: DocumentState) -> None:
        """It becomes the last: whatever came after it, or was of another world, is forgotten."""
        states = self.states
        while states and (states[-1].time >= state.time or states[-1].world is not state.world):
            self.nbytes -= states.pop().snapshot.nbytes
        states.append(state)
        self.nbytes += state.snapshot.nbytes
        while len(states) > 1 and states[1].time <= state.time - SPAN:
            self.nbytes -= states.popleft().snapshot.nbytes
        while self.nbytes > MOST_TIMELINE_BYTES and len(states) > 2:
            self._thin()

    def nearest(self, time: float) -> DocumentState:
        after = bisect_left(self.states, time, key=lambda state: state.time)
        pair = self.states[max(after - 1, 0)], self.states[min(after, len(self.states) - 1)]
        return min(pair, key=lambda state: abs(state.time - time))

    def _thin(self) -> None:
        """Forget the state that leaves the smallest gap."""
        times = [state.time for state in self.states]
        spare = min(range(1, len(times) - 1), key=lambda k: times[k + 1] - times[k - 1])
        self.nbytes -= self.states[spare].snapshot.nbytes
        del self.states[spare]
