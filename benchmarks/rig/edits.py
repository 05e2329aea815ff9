"""Archives and restores products from several connections at once. Prints how many edits overtook an earlier one."""

import os
import random
import time
from concurrent.futures import ThreadPoolExecutor

import django
from django.db import connection, transaction

EDITORS, EDITS = 4, 10


def edit(seed: int) -> list[tuple[float, float]]:
    from catalog.models import Product

    chance, times = random.Random(seed), []
    own = list(Product.objects.filter(photos__isnull=False).order_by("pk")[: EDITORS * 5])[seed::EDITORS]
    for _ in range(EDITS):
        product = chance.choice(own)
        with transaction.atomic():
            Product.objects.filter(pk=product.pk).update(name=f"Edited by {seed}")
            began = time.monotonic()
            time.sleep(chance.uniform(0, 0.3))
            product.archived = not product.archived
            product.save()
            time.sleep(chance.uniform(0, 0.1))
        times.append((began, time.monotonic()))
    connection.close()
    return times


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "swatchfinder.settings"
    django.setup()
    with ThreadPoolExecutor(EDITORS) as pool:
        edits = [times for editor in pool.map(edit, range(EDITORS)) for times in editor]
    print(sum(any(other < began and ended < later for other, later in edits) for began, ended in edits))
