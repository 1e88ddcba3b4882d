"""Mean average precision of each joint space on the Wikipedia data, and the cost of one at size.

--validate leaves the test part alone, and cross-validates on the training part: choose settings with that.
--items N also fits a generated catalogue of N illustrated items, and times its searches.
"""

import argparse
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from scipy.io import loadmat

sys.path.insert(0, str(Path(__file__).parents[1]))

from measuring import SHARED, median_ms, table

from drawn_catalogue import WORDS, draw, encoded, illustrated_stories
from linkedtv.batches import batches
from linkedtv.crossmodal.methods import METHODS, classes_from
from linkedtv.crossmodal.precision import mean_average_precision

FOLDS = 3


def wikipedia(part):
    features = loadmat(SHARED / "crossmodal/raw_features.mat")
    lines = (SHARED / f"crossmodal/{part}set_txt_img_cat.list").read_text().splitlines()
    images, texts = (np.sqrt(features[f"{medium}_{part[:2]}"]).astype(np.float32) for medium in "IT")
    return images, texts, np.array([int(line.split()[2]) - 1 for line in lines])


def splits(validate):
    training = wikipedia("train")
    if not validate:
        return [(training, wikipedia("test"))]
    fold = np.random.default_rng(0).permutation(len(training[0])) % FOLDS
    return [
        ([part[fold != held] for part in training], [part[fold == held] for part in training])
        for held in range(FOLDS)
    ]


def without_labels(images, texts, labels):
    return METHODS["semantic"](images, texts, classes_from(np.zeros_like(labels), texts))


def precisions(fit, training, held):
    images, texts, labels = held
    if fit:
        space = fit(*training)
        scores = space.image(images) @ space.text(texts).T
    else:
        scores = np.random.default_rng(1).random((len(labels), len(labels)))
    return mean_average_precision(scores, labels), mean_average_precision(scores.T, labels)


def measure_quality(validate):
    parts = splits(validate)
    with table("MAP", "image to text", "text to image", "CPU s") as row:
        for name, fit in ({"chance": None} | METHODS | {"semantic, no labels": without_labels}).items():
            started = time.process_time()
            means = np.mean([precisions(fit, *split) for split in parts], axis=0)
            row(name, *(f"{mean:.4f}" for mean in means), f"{time.process_time() - started:.1f}")
        if not validate:
            row("target", "0.35", "0.28", "")
            row("the paper's best in English, other text features", "0.273", "0.262", "")


def measure_cost(count, scratch):
    from api_client import ApiClient
    from linkedtv.engine import Engine
    from linkedtv.folder import DataFolder

    with closing(Engine(DataFolder(scratch / "data"))) as engine, table(f"{count:,} items", "") as row:
        api = ApiClient(engine)
        for batch in batches(illustrated_stories(scratch, count // len(WORDS)), 5000):
            api("POST", "/items", batch)
        for name in ("first fit, with reading the images", "next fit"):
            started = time.process_time()
            api("POST", "/crossmodal/fit", {"images": str(scratch)})
            row(name, f"{time.process_time() - started:.1f} s of CPU")
        words = " ".join(WORDS.values()).split()
        row(
            "images for a word", f"{median_ms(lambda q: api('GET', '/crossmodal/images', q=q), words):.1f} ms"
        )
        files = [encoded(draw(scene, -seed)) for scene in WORDS for seed in range(1, 6)]
        row(
            "texts for an image",
            f"{median_ms(lambda file: api('POST', '/crossmodal/texts', file), files):.1f} ms",
        )
        for file in sorted(engine.folder.cache.glob("crossmodal*")):
            row(file.name, f"{file.stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--validate", action="store_true")
    parser.add_argument("--items", type=int, default=0)
    arguments = parser.parse_args()
    measure_quality(arguments.validate)
    if arguments.items:
        with tempfile.TemporaryDirectory() as folder:
            measure_cost(arguments.items, Path(folder))
