// A filter that is a menu applies as soon as it is chosen.
for (const menu of document.querySelectorAll("#changelist-filter select")) {
  menu.addEventListener("change", () => menu.form.requestSubmit());
}

// On a phone the filters fold away above the list, where they would otherwise follow its last row.
const filters = document.querySelector("#changelist-filter");
if (filters && matchMedia("(max-width: 767px)").matches) {
  const fold = Object.assign(document.createElement("details"), { className: "filter-fold" });
  const applied = filters.querySelector("li.selected:not(:first-child), option:checked:not(:first-child)");
  fold.append(Object.assign(document.createElement("summary"), { textContent: applied ? "Filters (on)" : "Filters" }));
  filters.parentElement.prepend(fold);
  fold.append(filters);
}

document.querySelector("#searchbar")?.setAttribute("aria-label", "Search");

// Django's autocomplete hides the labelled menu behind parts that have no name.
window.django?.jQuery?.(() => {
  for (const menu of document.querySelectorAll("select.admin-autocomplete")) {
    for (const part of menu.parentElement.querySelectorAll(".select2 [role]")) part.ariaLabel = menu.labels[0].textContent;
  }
});
