from django.apps import AppConfig


class SearchConfig(AppConfig):
    name = "search"

    def ready(self) -> None:
        from catalog.indexing.work import Urgency, register
        from search.teaching import teach_due_sessions

        register(Urgency.INDEXING, teach_due_sessions)
