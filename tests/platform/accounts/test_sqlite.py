from contextlib import closing, suppress

from linkedtv.accounts.sqlite import SqliteDatabase
from linkedtv.accounts.tombstones import Tombstones


def test_a_kept_answer_follows_each_write_and_none_that_is_undone(tmp_path):
    with closing(SqliteDatabase(tmp_path / "accounts")) as database:
        tombstones = Tombstones(database)
        assert tombstones.of("anna") == {}
        tombstones.set("anna", "withdrawn")
        assert list(tombstones.of("anna")) == ["withdrawn"]
        with suppress(KeyError), database.transaction():
            tombstones.lift("anna", "withdrawn")
            assert tombstones.of("anna") == {}
            raise KeyError
        assert list(tombstones.of("anna")) == ["withdrawn"]
        database.rows("DELETE FROM tombstones")
        assert tombstones.of("anna") == {}
