"""Usage: manual_page.py PROGRAM. Prints a manual page made of the program's own --help."""

import re
import subprocess
import sys
from pathlib import Path


def run(*command: str) -> str:
    return subprocess.check_output(command, text=True)


def escape(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-")


def sections(help_text: str) -> dict[str, list[tuple[str, str]]]:
    """Gives each heading's terms, with what is said of them."""
    return {
        heading: [
            (re.sub(r" (Needs|Excludes):.*| REQUIRED|TEXT:", "", term), text)
            for term, text in re.findall(r"^  (\S.*?)(?:\s*\n +|  +|$)(.*)", body, re.M)
        ]
        for heading, body in re.findall(r"^(\S.*):\n((?: .*\n)+)", help_text, re.M)
    }


def print_terms(terms: list[tuple[str, str]]) -> None:
    for term, text in terms:
        if "--help" not in term:
            print(f".TP\n.B {escape(term)}\n{escape(text)}")


def main(program: str) -> None:
    name = Path(program).name
    help_text = run(program, "--help")
    summary, usage = help_text.splitlines()[:2]
    print(f'.TH {name.upper()} 1 "" "{run(program, "--version").strip()}"')
    print(f".SH NAME\n{name} \\- {summary.split('.')[0]}")
    print(f".SH SYNOPSIS\n{escape(usage.removeprefix('Usage: '))}")
    print(f".SH DESCRIPTION\n{escape(summary)}")
    for line in help_text.rstrip().split("\n\n")[-1].splitlines():
        if line.endswith("."):
            print(escape(line))
    for heading, terms in sections(help_text).items():
        print(f".SH {heading.upper()}")
        if heading != "Subcommands":
            print_terms(terms)
            continue
        for command, _ in terms:
            own_help = run(program, command, "--help")
            about, own_usage = own_help.splitlines()[:2]
            print(f".SS {escape(own_usage.split(name + ' ')[-1])}\n{escape(about)}")
            print_terms(sections(own_help)["Options"])
            for example in own_help.split("Examples:\n")[-1].strip().splitlines():
                print(f".PP\n{escape(example.strip())}")
    print(".SH SEE ALSO\nThe manual is in /usr/share/doc/contentd.")


if __name__ == "__main__":
    main(sys.argv[1])
