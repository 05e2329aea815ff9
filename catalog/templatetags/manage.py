from django import template

from catalog.admin import home
from catalog.importing import reports

register = template.Library()
register.simple_tag(home.sections, name="home_sections")
register.filter(reports.without_options)
