from threading import Thread

from linkedtv.graph.embedded import EmbeddedStore
from linkedtv.graph.store import Change
from linkedtv.graph.terms import integer, iri, triple

GRAPH = iri("urn:x:graph")


def test_threads_that_write_and_sync_at_once_all_finish(tmp_path):
    store = EmbeddedStore(tmp_path / "store")

    def write(name):
        for number in range(25):
            store.apply(
                Change().add(GRAPH, [triple(iri(f"urn:x:{name}"), GRAPH, integer(number))]), sync=True
            )

    threads = [Thread(target=write, args=[name], daemon=True) for name in "abcd"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(300)
    assert len(store.triples(GRAPH)) == 100
