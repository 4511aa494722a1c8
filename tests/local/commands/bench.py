"""`make bench`"""

import sys

from .. import build, tools
from ..bench import buffer, figures, functions, nginx, pages, routes, sale, storm, ticks, update
from ..bench.figures import Figure

RESULTS = tools.LOCAL / "bench.json"
FOLLOWERS = 1000


def measured() -> list[Figure]:
    rows = functions.run(build.release()) + buffer.run(build.release(), build.optimised("sim"))
    rows += figures.printed_by(build.optimised_example("outcry-sheet", "reading"))
    rows += figures.printed_by(build.optimised_example("outcry-picture", "measure"))
    return rows + figures.printed_by(build.optimised("rules"))


def emulated() -> list[Figure]:
    executables = build.release()
    rows = routes.run(executables) + storm.run(executables) + sale.run(executables)
    rows += update.run(executables) + ticks.run(executables, FOLLOWERS)
    return rows + pages.run(executables)


def modelled() -> list[Figure]:
    every_route = figures.printed_by(build.optimised("routes"))
    return figures.printed_by(build.optimised("sim"), "bench") + every_route


def main(only: str | None) -> None:
    tools.require_compilers()
    parts = [part for part in (measured, emulated, modelled) if only in (None, part.__name__)]
    if parts != [modelled] and sys.platform != "linux":
        sys.exit("Only ONLY=modelled runs here: the rest reads Linux's /proc.")
    if emulated in parts:
        nginx.require()
        tools.require("chromium", "install it with your package manager")

    rows: list[Figure] = []
    for part in parts:
        tools.say(f"Taking the {part.__name__} figures")
        rows += part()
        # After each part, so that a later failure does not lose it.
        figures.save(rows, RESULTS)
    print(figures.table(rows))
    verdicts = [row.met for row in rows if row.met is not None]
    print(f"\n{sum(verdicts)} of {len(verdicts)} targets met. Saved as {RESULTS}.")
