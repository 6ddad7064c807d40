"""C-MOEA/DD on the DTLZ and C-DTLZ problems: the median distance to the true front (IGD) of five runs.

python tools/benchmark_optimizer.py
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from dtlz import REFERENCE, distance_to_the_front

if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        runs = {
            (name, objectives): [pool.submit(distance_to_the_front, name, objectives, seed) for seed in range(5)]
            for objectives in (3, 5)
            for name in REFERENCE
        }
        for (name, objectives), jobs in runs.items():
            median, reference = np.median([job.result() for job in jobs]), REFERENCE[name][objectives][1]
            print(
                f"{name}, {objectives} objectives: {median:.1e}, {median / reference:.1f} times the reference",
                flush=True,
            )
