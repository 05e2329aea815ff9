from retrieval.photos import decode
from search.ranking import Query, describe, rank
from tests.pictures import snapshot_of


def ask(source, limit=10, **query):
    return rank(Query(describe(decode(snapshot_of(source)).rgb), **query), limit)


def test_a_photo_finds_its_product_among_fabrics_and_tiles(catalogue):
    for source, product in catalogue.items():
        assert ask(source).matches[0].product_id == product.pk
