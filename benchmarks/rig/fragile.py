"""The `swatchfinder` command, except that indexing a photo named POISON kills the process, as a decoder's bug would."""

import os
import signal

import django

from swatchfinder.cli import main

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "swatchfinder.settings"
    django.setup()
    from catalog.indexing import jobs

    read_picture = jobs.read_picture

    def read_or_die(photo, *arguments):
        if photo.filename.startswith("POISON"):
            os.kill(os.getpid(), signal.SIGKILL)
        return read_picture(photo, *arguments)

    jobs.read_picture = read_or_die
    main()
