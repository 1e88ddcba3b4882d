"""Mean absolute error of the interest classifiers on SIMULATED viewers; the trial's data is not public."""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
from tabulate import tabulate

from linkedtv.events.classifier import CLASSIFIERS, cross_validate, cross_validate_each, learn_interest_rules

sys.path.insert(0, str(Path(__file__).parents[1]))
from simulated_viewing import simulated_viewing


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--viewers", type=int, default=15)
    parser.add_argument("--shots", type=int, default=173)
    options = parser.parse_args()
    viewings = [simulated_viewing(seed, options.shots) for seed in range(options.viewers)]
    each = [list(errors.values()) for errors in cross_validate_each(viewings).values()]
    rows = [
        ["a model per viewer", *np.mean(each, axis=0)],
        ["one model for all", *cross_validate(viewings).values()],
    ]
    print(f"MAE, 10-fold, on {options.viewers} simulated viewers with {options.shots} pseudo-shots each")
    print(tabulate(rows, ["", *CLASSIFIERS], floatfmt=".3f"))
    start = time.process_time()
    rules = learn_interest_rules(viewings)
    print(f"\n{len(rules)} rules learned for all in {time.process_time() - start:.3f} CPU seconds")


if __name__ == "__main__":
    main()
