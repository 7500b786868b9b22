"""Puts every capture of a folder on one character, over a Dask cluster whose workers share that disk.

python corpus.py CAPTURES CHARACTER RESULTS [SCHEDULER]
"""

import sys
from pathlib import Path

from distributed import Client, as_completed

import surefoot

ENDINGS = {".bvh", ".fbx", ".npy", ".npz", ".trc"}


def retarget_one(capture: Path, character: Path, result: Path) -> float:
    done = surefoot.retarget(capture, character)
    done.save(result)
    return float(done.report["clips"][0]["feet"]["after"]["slide_cm_s"])


def retarget_all(client: Client, captures: Path, character: Path, results: Path) -> dict[Path, float | str]:
    """Each capture's slide in cm/s, or why it failed."""
    jobs = {}
    for capture in sorted(path for path in captures.rglob("*") if path.suffix.lower() in ENDINGS):
        result = (results / capture.relative_to(captures)).with_suffix(".glb")
        jobs[client.submit(retarget_one, capture, character, result, pure=False)] = capture
    return {jobs[job]: str(job.exception()) if job.status == "error" else job.result() for job in as_completed(jobs)}


if __name__ == "__main__":
    with Client(sys.argv[4]) if len(sys.argv) > 4 else Client(n_workers=2, dashboard_address=None) as cluster:
        outcomes = retarget_all(cluster, *(Path(path).absolute() for path in sys.argv[1:4]))
    for path, outcome in sorted(outcomes.items()):
        print(outcome if isinstance(outcome, str) else f"{path}: {outcome:.2f} cm/s")
    sys.exit(any(isinstance(outcome, str) for outcome in outcomes.values()))
