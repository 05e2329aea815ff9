"""An installation in use, and the comparison of its database with what its users were told."""

import itertools
import threading
from collections import Counter
from collections.abc import Iterable
from functools import partial

from benchmarks.rig.goods import delivery, picture
from benchmarks.rig.installation import Installation, address
from benchmarks.rig.people import Ledger, Person, Task
from benchmarks.rig.processes import Process

UNPHOTOGRAPHED = 400


class Warehouse:
    def __init__(self, installation: Installation, products: int, staff: int, published_methods: bool = False) -> None:
        """Import a first catalogue, with products that wait for a photo. Start the sites, then call `open`."""
        self.installation, self.ledger = installation, Ledger()
        self.staff_names = [f"staff-{number}" for number in range(staff)]
        installation.prepare(["manager-imports", "manager-photos", *self.staff_names], published_methods)
        self._numbers, self._searched = itertools.count(), 0
        self.first_skus = self.new_skus(products)
        path = installation.folder / "first.zip"
        path.write_bytes(delivery(self.first_skus, [f"U{number}" for number in range(UNPHOTOGRAPHED)]))
        installation.run("import", path)
        self.ledger.photos += self.first_skus
        self._waiting = installation.query("SELECT id, sku FROM catalog_product WHERE sku LIKE 'U%' ORDER BY id DESC")

    def open(self, sites: list[Process]) -> None:
        addresses = list(map(address, sites))
        self.manager = Person("manager-imports", addresses, self.ledger)
        self.photographer = Person("manager-photos", addresses, self.ledger)
        self.staff = [Person(name, addresses, self.ledger) for name in self.staff_names]

    def new_skus(self, count: int) -> list[str]:
        return [f"P{next(self._numbers)}" for _ in range(count)]

    def import_products(self, count: int) -> None:
        """Return as soon as the site has accepted the import."""
        skus = self.new_skus(count)
        self.manager.import_zip(delivery(skus))
        self.ledger.photos += skus

    def upload_photo(self, by: Person | None = None) -> str:
        product, sku = self._waiting.pop()
        (by or self.photographer).upload(product, sku)
        return sku

    def searching(self, pause: float) -> list[Task]:
        """Return a task for each member of staff, who pauses for about `pause` seconds before each tap."""

        def search(person: Person, done: threading.Event) -> None:
            def think() -> None:
                done.wait(pause * person.chance.uniform(0.5, 1.5))

            think()
            person.find(person.chance.choice(self.first_skus), think)

        return [partial(search, person) for person in self.staff]

    def losses(self, most_searches: int | None = None) -> dict[str, int]:
        """Count what is lost or doubled, and search through the site for each photo that is new since the last call."""
        self.installation.wait_for_indexing()
        query = self.installation.query
        marks = Counter(str(token).replace("-", "") for (token,) in query("SELECT token FROM search_mark"))
        owners = "SELECT sku FROM catalog_photo JOIN catalog_product ON catalog_product.id = product_id"
        photos = Counter(sku for (sku,) in query(owners))
        stock = query("SELECT count(*) - count(DISTINCT product_id) FROM catalog_stockline")[0][0]
        new, self._searched = self.ledger.photos[self._searched :], len(self.ledger.photos)
        if most_searches is not None:
            new = self.manager.chance.sample(new, min(most_searches, len(new)))
        return {
            "marks lost": (Counter(self.ledger.marks) - marks).total(),
            "marks doubled": (marks - Counter(self.ledger.marks)).total(),
            "photos lost": (Counter(self.ledger.photos) - photos).total(),
            "photos doubled": (photos - Counter(self.ledger.photos)).total(),
            "stock lines doubled": stock,
            "photos not found": self.not_found(sku for sku in new if not sku.startswith("POISON")),
        }

    def not_found(self, skus: Iterable[str]) -> int:
        """Count the products that do not come first in a search with their own picture."""
        rankings = ((sku, self.installation.ranking(self.manager.search(picture(sku)))) for sku in skus)
        return sum(not ranking or ranking[0][0] != sku for sku, ranking in rankings)
