"""Ratios, the table (which is Markdown) and the JSON document."""

from dataclasses import asdict, dataclass
from statistics import geometric_mean
from typing import Any

from measure import NATIVE, Result, Row


@dataclass
class Comparison:
    """The first driver against the best of some other sides, by one figure of a Result."""

    title: str
    figure: str
    others: list[str]


def cell(result: Result, figure: str) -> str:
    ms = getattr(result, figure)
    return result.status.upper() if not result.ok else "-" if ms is None else f"{ms:.2f}"


class Report:
    """Prints each row as it arrives."""

    def __init__(self, drivers: list[str]) -> None:
        self.subject, *peers = drivers
        self.rows: list[Row] = []
        self.times = [(side, side, "steady_ms") for side in (*drivers, NATIVE)]
        self.times += [(f"{side} cold", side, "cold_ms") for side in drivers]
        self.comparisons = [Comparison("vs native", "steady_ms", [NATIVE])]
        if peers:
            self.comparisons += [
                Comparison("vs peers", "steady_ms", peers),
                Comparison("cold vs peers", "cold_ms", peers),
            ]
        self.titles = [title for title, _, _ in self.times] + [c.title for c in self.comparisons]
        self.widths = [max(9, len(title)) for title in self.titles]

    def print_line(self, name: str, cells: list[str]) -> None:
        padded = (text.rjust(width) for text, width in zip(cells, self.widths, strict=True))
        print("|", " | ".join([name.ljust(20), *padded]), "|", flush=True)

    def print_heading(self) -> None:
        self.print_line("workload, ms", self.titles)
        self.print_line("-" * 20, [":".rjust(width, "-") for width in self.widths])

    def ratio(self, row: Row, comparison: Comparison) -> float | None:
        ours, *theirs = (
            getattr(row.results[side], comparison.figure)
            for side in (self.subject, *comparison.others)
        )
        best = min(filter(None, theirs), default=None)
        return float(best / ours) if ours and best else None

    def add(self, row: Row) -> None:
        self.rows.append(row)
        times = [cell(row.results[side], figure) for _, side, figure in self.times]
        ratios = [self.ratio(row, comparison) for comparison in self.comparisons]
        self.print_line(row.name, times + [f"{ratio:.2f}" if ratio else "-" for ratio in ratios])

    def failed(self) -> list[str]:
        return [row.name for row in self.rows if not row.results[self.subject].ok]

    def summaries(self) -> dict[str, dict[str, Any]]:
        """A workload that failed on either side is left out."""
        summaries = {}
        for comparison in self.comparisons:
            if ratios := {row.name: r for row in self.rows if (r := self.ratio(row, comparison))}:
                summaries[comparison.title] = {
                    "geometric_mean": geometric_mean(ratios.values()),
                    "worst": min(ratios, key=ratios.__getitem__),
                    "ratios": ratios,
                }
        return summaries

    def print_summary(self) -> None:
        print()
        for row in self.rows:
            for side, result in row.results.items():
                if not result.ok:
                    print(f"{result.status.upper()}: {row.name} on {side}: {result.detail}")
        for title, summary in self.summaries().items():
            ratios, worst = summary["ratios"], summary["worst"]
            print(
                f"{self.subject} {title}: geometric mean {summary['geometric_mean']:.2f} over"
                f" {len(ratios)} of {len(self.rows)} workloads; worst {worst} {ratios[worst]:.2f}"
            )

    def as_json(self) -> dict[str, Any]:
        return {
            "subject": self.subject,
            "failed": self.failed(),
            "summaries": self.summaries(),
            "workloads": [asdict(row) for row in self.rows],
        }
