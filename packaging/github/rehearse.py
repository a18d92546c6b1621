"""Runs the scripts of the action and of the release workflow, as GitHub's runner would.

It knows only what those two files use. A folder stands in for GitHub's cache, and a script for gh.
Usage: rehearse.py SCRATCH_FOLDER PROGRAM   (examples/first, built)
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import yaml

ROOT = Path(__file__).resolve().parents[2]
Step = dict[str, Any]


def load(name: str) -> Any:
    return yaml.safe_load((ROOT / name).read_text())


class Job:
    def __init__(self, scratch: Path, run_id: str, **variables: str) -> None:
        self.cache = scratch / "cache"
        self.temp = scratch / "temp"
        shutil.rmtree(self.temp, ignore_errors=True)
        self.temp.mkdir(parents=True)
        self.environment = {**os.environ, **variables, "RUNNER_TEMP": str(self.temp)}
        self.environment["GITHUB_ACTION_PATH"] = str(ROOT)
        self.context = {"github.job": "test", "github.run_id": run_id, "github.token": "none"}
        self.context["vars.DEBEMAIL"] = "A Maintainer <root@localhost>"
        self.to_save: list[dict[str, str]] = []
        self.log = ""

    def expand(self, values: dict[str, str]) -> dict[str, str]:
        return {
            name: re.sub(r"\$\{\{ (\S+) \}\}", lambda match: self.context[match[1]], str(value))
            for name, value in values.items()
        }

    def shell(self, script: str, **variables: str) -> dict[str, str]:
        """Returns the script's outputs, and keeps what it adds to the environment."""
        files = {kind: self.temp / kind for kind in ("GITHUB_OUTPUT", "GITHUB_ENV", "GITHUB_PATH")}
        for file in files.values():
            file.write_text("")
        result = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script],
            cwd=ROOT,
            env=self.environment | variables | {kind: str(file) for kind, file in files.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.log += result.stdout
        if result.returncode:
            raise RuntimeError(result.stdout)
        outputs, settings, folders = (file.read_text().splitlines() for file in files.values())
        self.environment |= dict(line.split("=", 1) for line in settings)
        self.environment["PATH"] = ":".join([*folders, self.environment["PATH"]])
        return dict(line.split("=", 1) for line in outputs)

    def restore(self, entry: dict[str, str]) -> dict[str, str]:
        for saved in sorted(self.cache.glob(entry.get("restore-keys", entry["key"]) + "*"))[-1:]:
            shutil.copytree(saved, entry["path"])
        return {"cache-hit": "true" if (self.cache / entry["key"]).exists() else ""}

    def save(self, entry: dict[str, str]) -> None:
        shutil.copytree(entry["path"], self.cache / entry["key"])

    def use(self, action: str, inputs: dict[str, str]) -> dict[str, str]:
        if action == "./":
            definition = load("action.yml")
            for name, declared in definition["inputs"].items():
                self.context[f"inputs.{name}"] = inputs.get(name, declared["default"])
            self.run(definition["runs"]["steps"])
        elif action == "actions/cache":
            self.to_save.append(inputs)
            return self.restore(inputs)
        elif action == "actions/cache/restore":
            return self.restore(inputs)
        elif action == "actions/cache/save":
            self.save(inputs)
        else:
            assert action == "actions/checkout", action
        return {}

    def run(self, steps: list[Step]) -> None:
        for step in steps:
            if "if" in step:
                name, value = step["if"].split(" != ")
                if self.context[name] == value.strip("'"):
                    continue
            if "run" in step:
                outputs = self.shell(step["run"], **self.expand(step.get("env", {})))
            else:
                outputs = self.use(step["uses"].split("@")[0], self.expand(step.get("with", {})))
            for name, value in outputs.items():
                self.context[f"steps.{step.get('id')}.outputs.{name}"] = value

    def finish(self) -> None:
        for entry in self.to_save:
            self.save(entry)

    def failure(self, steps: list[Step]) -> str:
        try:
            self.run(steps)
        except RuntimeError as error:
            return str(error)
        raise AssertionError(f"the job passed:\n{self.log}")


def rehearse_action(scratch: Path, program: str) -> None:
    first = Job(scratch, "1", PROGRAM=program)
    first.run([{"uses": "./"}, {"run": '"$PROGRAM"'}])
    first.finish()
    assert "needs glibc" in first.log and first.log.endswith("1 4 9 16\n"), first.log
    kernels = set(os.listdir(first.environment["WEFT_CACHE_DIR"]))

    second = Job(scratch, "2")
    second.run([{"uses": "./", "with": {"as": "tests/tools/two_devices.clinfo"}}])
    assert "needs glibc" not in second.log, "the second job built Weft again"
    assert kernels and kernels <= set(os.listdir(second.environment["WEFT_CACHE_DIR"]))
    second.shell("cd / && clinfo --raw | grep 'CL_DEVICE_TYPE.*GPU'")

    for stand_in, message in ("no such GPU", "no such GPU"), ("gpu\nPATH=", "more than one line"):
        assert message in Job(scratch, "3").failure([{"uses": "./", "with": {"as": stand_in}}])


def rehearse_release(scratch: Path) -> None:
    steps = load(".github/workflows/release.yml")["jobs"]["packages"]["steps"]
    message = Job(scratch, "4", GITHUB_REF_NAME="v0").failure(steps)
    tag = message.split("the tag must be ")[1].strip()

    gh = scratch / "bin/gh"
    gh.parent.mkdir()
    gh.write_text('#!/bin/sh\nprintf "gh: %s\\n" "$@"\n')
    gh.chmod(0o755)
    job = Job(scratch, "5", GITHUB_REF_NAME=tag, PATH=f"{gh.parent}:{os.environ['PATH']}")
    job.run(steps)
    for ending in r"\.deb", r"\.tar\.xz", r"manylinux_2_\d+_\w+\.whl":
        assert re.search(rf"^gh: build/packages/.*{ending}$", job.log, re.MULTILINE), job.log


if __name__ == "__main__":
    rehearse_action(Path(sys.argv[1]), sys.argv[2])
    rehearse_release(Path(sys.argv[1]))
