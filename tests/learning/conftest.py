import logging

import pytest

from accounts.roles import Role
from catalog.indexing.queue import switch
from catalog.indexing.work import take_step
from retrieval.descriptors import DESCRIPTORS
from swatchfinder import demo
from tests.people import person, signed_in


@pytest.fixture
def picker(transactional_db):
    return signed_in(person(Role.STAFF, "picker"))


@pytest.fixture
def manager(transactional_db):
    return signed_in(person(Role.MANAGER))


@pytest.fixture
def products(catalogue):
    return list(catalogue.values())


@pytest.fixture
def stranger(catalogue):
    """A demo product whose design the catalogue lacks, so that only teaching can tie it to a product."""
    designs = {source.design for source in catalogue}
    return next(source for source in demo.products() if source.design not in designs)


@pytest.fixture
def work(transactional_db, caplog):
    """Take the worker's steps until none is left. A step that fails is only logged, so the log is checked."""
    for method in DESCRIPTORS:
        switch(method, on=False)

    def until_idle():
        assert any(not take_step() for _ in range(100))
        assert [record.exc_text for record in caplog.records if record.levelno >= logging.ERROR] == []

    return until_idle
