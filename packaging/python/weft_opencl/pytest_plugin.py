"""Under `weft check pytest`, fails each test in which the checker finds an error."""

from __future__ import annotations

import json
import os
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest


class Findings:
    """Follows the file of reports that abi/check.h describes, which all workers share."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.offset = path.stat().st_size

    def take(self, item: pytest.Item) -> list[dict[str, Any]]:
        with self.path.open("rb") as file:
            file.seek(self.offset)
            lines = [line for line in file if line.endswith(b"\n")]
        self.offset += sum(map(len, lines))
        # PYTEST_CURRENT_TEST is "NODEID (PHASE)". A finding may come out one phase late.
        name = item.nodeid.replace("\0", "(null)")
        reports = map(json.loads, lines)
        return [report for report in reports if report["test"].rpartition(" ")[0] == name]

    def judge(self, item: pytest.Item, report: pytest.TestReport) -> None:
        findings = self.take(item)
        errors = "\n".join(finding["text"] for finding in findings if finding["error"])
        warnings = "\n".join(finding["text"] for finding in findings if not finding["error"])
        if errors and report.failed:
            report.sections.append(("weft check: errors", errors))
        elif errors:
            report.outcome = "failed"
            report.longrepr = errors
            vars(report).pop("wasxfail", None)
        if warnings:
            report.sections.append(("weft check: warnings", warnings))

    # First, so that it has the last word, after xfail has had its own.
    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        self.judge(item, (yield).get_result())


def pytest_configure(config: pytest.Config) -> None:
    folder = os.environ.get("WEFT_CHECK_FOLDER")
    if folder:
        config.pluginmanager.register(Findings(Path(folder, "reports")))
