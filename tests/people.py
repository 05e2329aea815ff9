"""Users for tests, and the filling in of forms as a browser does it."""

from html.parser import HTMLParser

from django.contrib.auth.models import User
from django.test import Client

from accounts.roles import set_role

PASSWORD = "warp and weft 7"


def person(role, username=None):
    user = User.objects.create_user(username or str(role), password=PASSWORD)
    set_role(user, role)
    return user


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


class _Fields(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values, self.menu, self.text = {}, None, None

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        name, kind = found.get("name"), found.get("type")
        if tag == "input" and name and kind not in {"submit", "file"} and (kind != "checkbox" or "checked" in found):
            self.values[name] = found.get("value", "on" if kind == "checkbox" else "")
        elif tag == "select":
            self.menu = name
        elif tag == "option" and (self.menu not in self.values or "selected" in found):
            self.values[self.menu] = found["value"]
        elif tag == "textarea":
            self.text, self.values[name] = name, ""

    def handle_data(self, data):
        if self.text:
            self.values[self.text] += data

    def handle_endtag(self, tag):
        self.text = None


def form_values(client, url):
    """What a browser would send from the page, had nothing been touched."""
    fields = _Fields()
    fields.feed(client.get(url).text)
    return fields.values


def submit(client, url, **changes):
    """Open a page, change some of its fields and send it. A double underscore in a name stands for a hyphen."""
    changed = {name.replace("__", "-"): value for name, value in changes.items()}
    return client.post(url, form_values(client, url) | changed, follow=True)
