from django.urls import include, path

from search.views import audit, marks, products, rounds, start, training

round_patterns = [
    path("", rounds.results, name="round"),
    path("refine/", rounds.refine, name="refine"),
    path("filters/", rounds.filters, name="filters"),
    path("crop/", rounds.crop, name="crop"),
    path("compare/<int:rank>/", rounds.compare, name="compare"),
    path("mark/", marks.mark, name="mark"),
]

urlpatterns = [
    path("", start.search, name="search"),
    path("suggestions/", start.filter_suggestions, name="suggestions"),
    path("searches/", audit.history, name="history"),
    path("searches/<uuid:session_id>/", rounds.latest_round, name="session"),
    path("searches/<uuid:session_id>/photo.jpg", rounds.query_photo, name="query-photo"),
    path("searches/<uuid:session_id>/<int:number>/", include(round_patterns)),
    path("products/<int:product_id>/", products.product_page, name="product"),
    path("products/<int:product_id>/alike/", start.more_like_this, name="more-like-this"),
    path("products/<int:product_id>/label/", products.label, name="label"),
    path("products/<int:product_id>/barcode.svg", products.barcode, name="barcode"),
    path("training/", training.training, name="training"),
    path("audit/", audit.audit, name="audit"),
    path("audit/not-found/", audit.audit, {"not_found": True}, name="not-found"),
    path("audit/<uuid:session_id>/", audit.replay, name="replay"),
]
