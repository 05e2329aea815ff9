import json
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from catalog.indexing.methods import SURFACE, TITLES, network
from catalog.indexing.progress import backlog
from catalog.models import Product
from retrieval.photos import PhotoError, check_size, decode
from retrieval.runtime import picture_pool
from search.ranking import Query, Question, describe, rank


class Command(BaseCommand):
    help = "Find the products that photos show."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("photos", nargs="+", metavar="PHOTO")
        parser.add_argument("--question", choices=Question.values, default=Question.EXACT)
        parser.add_argument("--method", choices=TITLES, default=SURFACE)
        parser.add_argument("--top", type=int, default=5, help="how many products to list (default: 5)")
        parser.add_argument("--json", action="store_true", help="print one line of JSON for each photo")

    def handle(self, *args: Any, photos: list[str], question: str, method: str, top: int, **options: Any) -> None:
        if top < 1:
            raise CommandError("--top must be 1 or more.")
        if method == SURFACE:
            network(for_pool=True)
        if waiting := backlog(method):
            self.stderr.write(f"{waiting.searchable} of {waiting.products} products are searchable with {method}.")
        failures = 0
        with picture_pool(settings.THREADS) as pool:
            for photo, features in zip(photos, pool.map(partial(_features, method), photos), strict=True):
                answer: dict[str, Any] = {"photo": photo}
                if isinstance(features, str):
                    failures += 1
                    answer["error"] = features
                else:
                    answer |= _answer(Query(features, question, method), top)
                self.stdout.write(json.dumps(answer) if options["json"] else _as_text(answer))
        if failures:
            raise CommandError(f"{failures} of {len(photos)} photos could not be read.")


def _features(method: str, photo: str) -> np.ndarray | str:
    """Return the photo's features, or why it has none."""
    try:
        check_size(Path(photo).stat().st_size)
        return describe(decode(Path(photo).read_bytes()).rgb, method)
    except PhotoError as error:
        return str(error)
    except OSError as error:
        return f"The file cannot be read: {error.strerror}."


def _answer(query: Query, top: int) -> dict[str, Any]:
    ranking = rank(query, top)
    products = Product.objects.filter(pk__in=[match.product_id for match in ranking.matches])
    skus = dict(products.order_by().values_list("pk", "sku"))
    found = [match for match in ranking.matches if match.product_id in skus]
    results = [{"sku": skus[match.product_id], "score": round(match.score, 4)} for match in found]
    return {"verdict": str(ranking.verdict), "results": results}


def _as_text(answer: dict[str, Any]) -> str:
    lines = [f"{answer['photo']}: {answer.get('error') or answer['verdict']}"]
    lines += [f"{place:>4}. {row['sku']}  ({row['score']})" for place, row in enumerate(answer.get("results", []), 1)]
    return "\n".join(lines)
