from django.contrib import admin

admin.site.index_title = "Manage the catalogue"
admin.site.enable_nav_sidebar = False
admin.site.empty_value_display = "–"
