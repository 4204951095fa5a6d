"""Hold the two speeds equal on random rules: `python benchmarks/fuzz.py [CASES] [SEED]`."""

import random
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.engine.native.fuzzing import outcomes, random_case
from workbench.engine.native.functions import CannotCompile

cases, first = (int(word) for word in [*sys.argv[1:], *["1000", "1000"][len(sys.argv) - 1 :]])
counts: Counter[str] = Counter()
for seed in range(first, first + cases):
    case = random_case(random.Random(seed))
    try:
        verdicts = list(outcomes([case], seed, inputs=60))
    except CannotCompile as error:
        verdicts = ["refused"]
        print(
            f"Seed {seed} is refused at line {error.line - 2}: {error.reason}\n{case}\n", flush=True
        )
    if differences := [verdict for verdict in verdicts if "\n" in verdict]:
        print(f"Seed {seed} differs: {differences[0]}\n", flush=True)
    counts.update("differs" if "\n" in verdict else verdict for verdict in verdicts)
print(dict(counts))
sys.exit(bool(counts["differs"]))
