from django import template

from catalog.admin import home

register = template.Library()
register.simple_tag(home.sections, name="home_sections")
