"""Runs host.py in a process group that sees one driver and starts with empty caches."""

import os
import select
import signal
import subprocess
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

# hashcat keeps a lock in the account's own home unless XDG_DATA_HOME is set.
HOME_VARIABLES = ("HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_DATA_HOME", "POCL_CACHE_DIR")


@dataclass
class Job:
    """A workload, and what it takes to run it."""

    python: Path
    file: Path
    name: str

    def command(self, *rest: object) -> list[str]:
        host = Path(__file__).resolve().with_name("host.py")
        return [str(word) for word in (self.python, "-BWignore", host, self.file, self.name, *rest)]


class Failure(Exception):
    """Its arguments are a status (wrong, error, crash or timeout) and a detail."""


def copy_vendor_files(icd: Path | None, vendors: Path) -> None:
    """The loaders inside some wheels take only a folder."""
    vendors.mkdir()
    for file in [] if icd is None else icd.glob("*.icd") if icd.is_dir() else [icd]:
        (vendors / f"{file.stem}.icd").write_bytes(file.read_bytes())


def own_libstdcxx(vendors: Path) -> Path | None:
    """A driver that brings its own loads only if that one gets into the process first."""
    for file in vendors.iterdir():
        library = Path(file.read_text(errors="replace").strip())
        for folder in library.parents[:2] if library.is_absolute() else []:
            if (found := folder / "libstdc++.so.6").exists():
                return found
    return None


def environment(home: Path, vendors: Path) -> dict[str, str]:
    variables = dict(os.environ, OCL_ICD_VENDORS=str(vendors), PYOPENCL_NO_CACHE="1")
    variables |= dict.fromkeys(HOME_VARIABLES, str(home))
    for name in ("OCL_ICD_FILENAMES", "WEFT_CACHE_DIR"):
        variables.pop(name, None)
    if library := own_libstdcxx(vendors):
        variables["LD_PRELOAD"] = f"{library} {variables.get('LD_PRELOAD', '')}"
    return variables


class Worker:
    """Is stopped between steps, so that its threads cannot slow another's.

    With no ICD it takes the native path. `stack` ends it and removes its files.
    """

    def __init__(
        self, stack: ExitStack, job: Job, icd: Path | None, reference: Path, timeout: float
    ) -> None:
        home = Path(stack.enter_context(TemporaryDirectory(prefix="weft-apps-")))
        copy_vendor_files(icd, home / "vendors")
        self.log, self.timeout = home / "output.log", timeout
        self.pipe, theirs = Pipe()
        with theirs, self.log.open("wb") as log:
            self.process = subprocess.Popen(
                job.command("driver" if icd else "native", theirs.fileno(), reference),
                env=environment(home, home / "vendors"),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        stack.callback(self.kill)

    def signal(self, number: int) -> None:
        if self.process.returncode is None:  # once it is reaped, its ID may be another's
            os.killpg(self.process.pid, number)

    def kill(self) -> int:
        self.signal(signal.SIGKILL)
        return self.process.wait()

    def send(self, step: str) -> None:
        self.signal(signal.SIGCONT)
        with suppress(ConnectionError):
            self.pipe.send(step)

    def await_exit(self) -> None:
        """Does not reap it until what it left behind has been killed."""
        with os.fdopen(os.pidfd_open(self.process.pid)) as exited:
            if not select.select([exited], [], [], self.timeout)[0]:
                raise Failure("timeout", f"still running after {self.timeout:g} s")
        if status := self.kill():
            how = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            raise Failure("crash", f"{how}\n{self.log.read_text(errors='replace')[-400:]}".strip())

    def step(self, step: str) -> Any:
        """Calls that method of the Host, and returns its result."""
        self.send(step)
        try:
            if not self.pipe.poll(self.timeout):
                raise Failure("timeout", f"step '{step}' took over {self.timeout:g} s")
            status, value = self.pipe.recv()
        except (EOFError, ConnectionError):
            self.await_exit()
            raise Failure("crash", f"exited during step '{step}'") from None
        finally:
            self.signal(signal.SIGSTOP)
        if status != "ok":
            raise Failure(status, value)
        return value

    def finish(self) -> None:
        self.step("verify")
        self.send("exit")
        self.await_exit()
