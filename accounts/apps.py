from django.apps import AppConfig
from django.db.models.signals import m2m_changed, post_migrate


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from django.contrib.auth.models import User

        from accounts import roles

        post_migrate.connect(roles.make_groups, sender=self)
        m2m_changed.connect(roles.admit_managers, sender=User.groups.through)
