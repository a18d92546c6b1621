"""Times one workload on its native path and on each driver, which take turns."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from worker import Failure, Job, Worker

NATIVE = "native"


@dataclass
class Settings:
    drivers: dict[str, Path]
    rounds: int
    timeout: float


@dataclass
class Result:
    status: str = "ok"
    detail: str = ""
    rounds_ms: list[float] = field(default_factory=list)
    cold_ms: float | None = None

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def steady_ms(self) -> float | None:
        return min(self.rounds_ms, default=None)

    @contextmanager
    def recording_failure(self) -> Iterator[None]:
        try:
            yield
        except Failure as failure:
            self.status, self.detail = failure.args
            self.rounds_ms, self.cold_ms = [], None


@dataclass
class Row:
    name: str
    results: dict[str, Result]  # for NATIVE and each driver
    native_path: str | None = None  # None if the application has no CPU code of its own


def turns(sides: list[str], rounds: int) -> Iterator[str]:
    """Each side once a round, with a different one first each time."""
    for index in range(rounds if sides else 0):
        first = index % len(sides)
        yield from sides[first:] + sides[:first]


def measure(job: Job, settings: Settings) -> Row:
    sides: dict[str, Path | None] = {NATIVE: None, **settings.drivers}
    row = Row(job.name, {side: Result() for side in sides})
    results = row.results
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(prefix="weft-apps-"))
        workers = {}
        for side, icd in sides.items():
            if not results[NATIVE].ok:
                results[side] = Result("error", "there is no native result to check against")
                continue
            worker = Worker(stack, job, icd, Path(folder, "reference.npy"), settings.timeout)
            with results[side].recording_failure():
                results[side].cold_ms, row.native_path = worker.step("start")
                if icd or row.native_path:
                    worker.step("warm_up")
                    workers[side] = worker
        for side in turns(list(workers), settings.rounds):
            if results[side].ok:
                with results[side].recording_failure():
                    results[side].rounds_ms.append(workers[side].step("round"))
        for side, worker in workers.items():
            if results[side].ok:
                with results[side].recording_failure():
                    worker.finish()
    return row
