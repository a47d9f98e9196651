"""Counts the test cases of one `bazel test` run, and exits with 1 unless the run succeeded.

Usage: count_tests.py BUILD_EVENT_JSON_FILE BAZEL_EXIT_CODE

The build events name the reports of this run, so those left by earlier runs are not counted.
"""

import json
import sys
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    if case.find("failure") is not None or case.find("error") is not None:
        return "failed"
    if case.find("skipped") is not None or case.get("status") == "notrun":
        return "skipped"
    return "passed"


def count_report(uri: str) -> Counter[str]:
    try:
        report = ElementTree.parse(unquote(urlparse(uri).path))
    except (OSError, ElementTree.ParseError):
        return Counter(failed=1)
    return Counter(outcome(case) for case in report.iter("testcase"))


def count_run(events: list[bytes]) -> Counter[str]:
    cases: dict[str, Counter[str]] = {}
    succeeded: dict[str, bool] = {}
    for event in map(json.loads, events):
        [(kind, identity)] = event["id"].items()
        if kind == "targetConfigured" and "testSize" in event.get("configured", {}):
            cases.setdefault(identity["label"], Counter())
        elif kind == "testResult":
            for output in event.get("testResult", {}).get("testActionOutput", []):
                if output["name"] == "test.xml":
                    cases.setdefault(identity["label"], Counter()).update(
                        count_report(output["uri"])
                    )
        elif kind == "targetCompleted":
            # A test that a filter leaves out is only built, and has no summary.
            succeeded.setdefault(identity["label"], "success" in event.get("completed", {}))
        elif kind == "testSummary":
            succeeded[identity["label"]] = event.get(kind, {}).get("overallStatus") == "PASSED"

    # A target that did not build, or that crashed, may have no failed case to show for it.
    for label, counts in cases.items():
        if not succeeded.get(label):
            counts["failed"] = max(counts["failed"], 1)
    return sum(cases.values(), Counter())


def main() -> int:
    total = count_run(Path(sys.argv[1]).read_bytes().splitlines())
    if sys.argv[2] != "0":
        total["failed"] = max(total["failed"], 1)
    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
