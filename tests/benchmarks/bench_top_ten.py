"""Top 10 in process on the films, beside LensKit's item-kNN and implicit's ALS.

The peers need PyTorch, so they run under the Python that --peers names (pip install lenskit implicit).
"""

import argparse
import csv
import json
import statistics
import subprocess
import time
from pathlib import Path

MOVIES = Path(__file__).parents[3] / "shared" / "data" / "movies"


def rows(name):
    with (MOVIES / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def median_ms(job, viewers):
    times = []
    for viewer in [*viewers] * 3:
        started = time.perf_counter()
        job(viewer)
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


def time_peers():
    import pandas
    from implicit.als import AlternatingLeastSquares
    from lenskit import recommend
    from lenskit.data import from_interactions_df
    from lenskit.knn import ItemKNNScorer
    from lenskit.pipeline import topn_pipeline
    from scipy.sparse import csr_matrix

    likes = pandas.read_csv(MOVIES / "ratings.csv").query("rating >= 4")
    viewers = likes.viewer.unique().tolist()
    pipeline = topn_pipeline(ItemKNNScorer(feedback="implicit", save_nbrs=200), n=10)
    pipeline.train(from_interactions_df(likes[["viewer", "item"]].set_axis(["user_id", "item_id"], axis=1)))
    matrix = csr_matrix(([1.0] * len(likes), (likes.viewer, likes["item"].astype("category").cat.codes)))
    als = AlternatingLeastSquares(factors=64)
    als.fit(matrix, show_progress=False)
    histories = {viewer: matrix[viewer] for viewer in viewers}
    return {
        "LensKit item-kNN": median_ms(lambda viewer: recommend(pipeline, viewer, n=10), viewers),
        "implicit ALS": median_ms(lambda viewer: als.recommend(viewer, histories[viewer], N=10), viewers),
    }


def load_films(folder):
    from running import run_linkedtv

    items = [{"id": row["item"], "entities": [{"iri": row["entity"]}]} for row in rows("items.csv")]
    events = [
        {
            "viewer": row["viewer"],
            "item": row["item"],
            "action": "rate",
            "value": max(-1, (float(row["rating"]) - 3) / 2),
            "time": int(row["time"]),
        }
        for row in rows("ratings.csv")
    ]
    run_linkedtv(folder, "kb", "import", MOVIES / "facts.nt.gz")
    for records, command in ((items, ["import"]), (events, ["events", "import", "--consented"])):
        (file := folder / "records.json").write_text(json.dumps(records))
        run_linkedtv(folder, *command, file)
    run_linkedtv(folder, "train")


def time_product(folder):
    from contextlib import closing

    from linkedtv.engine import Engine
    from linkedtv.folder import DataFolder
    from linkedtv.recommend.lists import recommend
    from linkedtv.recommend.options import ListOptions

    if not folder.exists():
        load_films(folder)
    with closing(Engine(DataFolder(folder))) as engine:
        options = ListOptions(top=10, reasons=0)
        return median_ms(lambda viewer: recommend(engine, viewer, options), engine.viewers.all())


def main():
    from tempfile import TemporaryDirectory

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", metavar="PYTHON")
    parser.add_argument(
        "--keep", type=Path, metavar="DIR", help="keep the data folder here, for the next run"
    )
    parser.add_argument("--as-peer", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.as_peer:
        print(json.dumps(time_peers()))
        return
    with TemporaryDirectory() as scratch:
        ours = time_product(options.keep or Path(scratch) / "films")
    print(f"linkedtv          {ours:.3f} ms")
    if not options.peers:
        print("The peers were not run; see --peers.")
        return
    for name, theirs in json.loads(
        subprocess.check_output([options.peers, __file__, "--as-peer"]).splitlines()[-1]
    ).items():
        print(f"{name:17} {theirs:.3f} ms, {theirs / ours:.2f} times ours")


if __name__ == "__main__":
    main()
