"""Generates a catalogue's rows inside SQLite, which takes a small part of the time that the ORM would."""

import json

from django.db import connection, transaction
from django.db.models import Model
from django.utils import timezone

from catalog import models
from search.listing import DEPTH
from search.models import Mark, Round, SearchSession

COLOURS = "teal rust ivory slate ochre navy moss plum sand coral ash mint wine sky jet rose flax clay fern dove"
WEAVES = "tweed linen velvet chenille damask marble terrazzo basalt zellige quarry"
PICTURED = "n % 500 != 499"


def generate(real: int, size: int) -> None:
    """Describe `size` products, of which the first `real` exist. Product n shows the picture of n modulo `real`.

    One in 500 lacks a photo, one in 50 is archived, one in ten is out of stock and one in 101 is of wool. Every photo
    has a job in the queue, of a published method so that searching is not affected.
    """
    source = f"1 + (n - 1) % {real}"
    of_photo = {
        name: f"(SELECT {name} FROM catalog_photo WHERE id = {source})"
        for name in ("original", "sha256", "key", "width", "height")
    }
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA cache_size = -1000000")
    with transaction.atomic():
        models.StockLine.objects.all().delete()
        _insert(models.Design, size // 4 + 1, name="'Design ' || n")
        _insert(
            models.Product,
            size,
            sku="printf('SKU-%06d', n)",
            name=f"{_one_of(WEAVES, 7919)} || ' ' || {_one_of(COLOURS, 104729)} || ' ' || (n / 4)",
            kind=f"(SELECT kind FROM catalog_product WHERE id = {source})",
            design_id="1 + n / 4",
            supplier="'Supplier ' || (n % 20)",
            composition="iif(n % 101 = 0, 'Wool', 'Cotton')",
            archived="n % 50 = 0",
            # Spaced as Django writes JSON, which the admin's filter relies on.
            extra=f"""printf('{{"Origin": "%s", "Batch": "B%06d"}}', {_one_of("Italy Spain India Turkey", 31)}, n)""",
        )
        stock = {"lot": "printf('L%06d', n)", "bin": "'A-' || n", "quantity": "n % 10"}
        _insert(models.StockLine, size, product_id="n", warehouse_id=str(models.Warehouse.default().pk), **stock)
        _insert(models.Barcode, size, product_id="n", code="printf('5%012d', n)")
        _insert(models.Photo, size, f"n > {real} AND {PICTURED}", product_id="n", blurred="false", **of_photo)
        _insert(models.Compared, size, PICTURED, photo_id="n", product_id="n", key=of_photo["key"])
        _insert(models.IndexJob, size, PICTURED, photo_id="n", method="'nsct'", priority="3", failed="n % 20 = 1")
        created = {"model": "'product'", "action": "'created'", "after": "json_object('name', 'New')"}
        _insert(models.Change, size, product_id="n", object_id="n", **created)
        pair = {"first_id": "n", "second_id": "n + 1", "first_photo_id": "n", "second_photo_id": "n + 1"}
        _insert(models.Likeness, size, "n % 20 = 1", kind="'duplicate'", score="n % 97", **pair)


def generate_searches(count: int) -> None:
    """Record photo searches over the last four weeks. Two in three ended with a product, mostly the first shown."""
    session, when = "printf('%032x', n)", "datetime('now', '-' || (n % 672) || ' hours')"
    ranking = json.dumps([[pk, f"SKU-{pk:06}", "tweed teal 1", "0" * 32, 0.5] for pk in range(1, DEPTH + 1)])
    with transaction.atomic():
        ending = {"outcome": "iif(n % 3, 'found', 'open')", "ending_id": "iif(n % 3, n, NULL)"}
        _insert(SearchSession, count, id=session, origin="'photo'", created_at=when, **ending)
        shown = {"number": "1", "verdict": "'possible'", "ranking": f"'{ranking}'"}
        _insert(Round, count, session_id=session, created_at=when, **shown)
        _insert(Mark, count, "n % 3", round_id="n", action="'confirm'", product_id="1 + (n % 5 = 0)", created_at=when)


def _one_of(words: str, prime: int) -> str:
    choices = words.split()
    cases = " ".join(f"WHEN {number} THEN '{word}'" for number, word in enumerate(choices))
    return f"CASE n * {prime} % 997 % {len(choices)} {cases} END"


def _insert(model: type[Model], count: int, where: str = "true", /, **expressions: str) -> None:
    """Write the rows 1 to `count` from SQL expressions in their number, n. Other columns take their defaults."""
    key = model._meta.pk.column
    expressions = {key: "n"} | expressions
    defaults = {
        field.column: field.get_db_prep_save(
            timezone.now() if getattr(field, "auto_now_add", False) else field.get_default(), connection
        )
        for field in model._meta.concrete_fields
        if field.column not in expressions
    }
    columns = ", ".join(f'"{column}"' for column in [*expressions, *defaults])
    updates = ", ".join(f'"{column}" = excluded."{column}"' for column in expressions)
    connection.connection.execute(
        f"WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < {count}) "
        f"INSERT INTO {model._meta.db_table} ({columns}) "
        f"SELECT {', '.join([*expressions.values(), *'?' * len(defaults)])} FROM numbers WHERE {where} "
        f"ON CONFLICT ({key}) DO UPDATE SET {updates}",
        list(defaults.values()),
    )
