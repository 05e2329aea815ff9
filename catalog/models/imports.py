from django.conf import settings
from django.db import models


class Import(models.Model):
    """One sheet, folder or ZIP on its way into the catalogue. The row is the truth about how far it has come."""

    class State(models.TextChoices):
        UPLOADING = "uploading", "Receiving files"
        CHECKING = "checking", "Checking"
        PREVIEW = "preview", "Ready to import"
        RUNNING = "running", "Importing"
        DONE = "done", "Imported"
        REFUSED = "refused", "Refused"
        STOPPED = "stopped", "Stopped part-way"
        REVERTING = "reverting", "Reverting"
        REVERTED = "reverted", "Reverted"

    BUSY = (State.CHECKING, State.RUNNING, State.REVERTING)
    NOT_RUN = (State.UPLOADING, State.CHECKING, State.PREVIEW, State.REFUSED)
    ENDED = (State.DONE, State.STOPPED, State.REVERTED)

    name = models.CharField(max_length=255)
    state = models.CharField(max_length=10, choices=State, default=State.UPLOADING)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+")
    username = models.CharField("by", max_length=150, blank=True)
    created_at = models.DateTimeField("started", auto_now_add=True)
    path = models.TextField(blank=True, help_text="Where a command found its files. An upload has none.")
    options = models.JSONField(default=dict)
    reading = models.JSONField(default=dict, help_text="The columns found, and what was assumed.")
    counts = models.JSONField(default=dict)
    cursor = models.BigIntegerField(default=0, help_text="The last group of rows done, or product reverted.")
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0, help_text="Steps begun since one last finished.")
    error = models.TextField(blank=True)
    tidied = models.BooleanField(default=False)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def refused_rows(self) -> "models.QuerySet[ImportRow]":
        return self.rows.filter(outcome=ImportRow.Outcome.REFUSED).order_by("pk")

    @property
    def conflicts(self) -> "models.QuerySet[ImportRow]":
        return self.rows.filter(outcome=ImportRow.Outcome.CONFLICT).order_by("pk")


class ImportFile(models.Model):
    """An uploaded file, kept until its import ends."""

    job = models.ForeignKey(Import, on_delete=models.CASCADE, related_name="files")
    name = models.CharField(max_length=500)
    size = models.BigIntegerField()

    class Meta:
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["job", "name"], name="import_file_once")]

    def __str__(self) -> str:
        return self.name


class ImportRow(models.Model):
    """A row of a sheet, a photo named by SKU, or a product that a snapshot omits. Only failures outlast the import."""

    class Outcome(models.TextChoices):
        CREATED = "created"
        CHANGED = "changed"
        REFUSED = "refused"
        CONFLICT = "conflict"

    job = models.ForeignKey(Import, on_delete=models.CASCADE, related_name="rows", db_index=False)
    group = models.PositiveIntegerField(help_text="Shared by the rows of one product, which are imported together.")
    number = models.PositiveIntegerField(default=0)
    sku = models.CharField(max_length=100, blank=True)
    cells = models.JSONField(default=list)
    picture = models.JSONField(null=True)
    fault = models.TextField(blank=True, help_text="Found while the sheet was read.")
    outcome = models.CharField(max_length=10, choices=Outcome, blank=True)
    message = models.TextField(blank=True)

    class Meta:
        default_permissions = ()
        indexes = [models.Index(fields=["job", "group"], name="import_rows_in_order")]

    def __str__(self) -> str:
        return self.place

    @property
    def place(self) -> str:
        return f"Row {self.number}" if self.number else self.picture["name"] if self.picture else "Not in the sheet"


class ImportProfile(models.Model):
    """How one supplier's sheets are read."""

    class Numbers(models.TextChoices):
        POINT = "point", "Decimal point: 1,250.5"
        COMMA = "comma", "Decimal comma: 1.250,5"

    class Encoding(models.TextChoices):
        WESTERN = "windows-1252", "Western European (Windows-1252)"
        CENTRAL = "windows-1250", "Central European (Windows-1250)"
        CYRILLIC = "windows-1251", "Cyrillic (Windows-1251)"
        GREEK = "windows-1253", "Greek (Windows-1253)"
        TURKISH = "windows-1254", "Turkish (Windows-1254)"
        BALTIC = "windows-1257", "Baltic (Windows-1257)"
        CHINESE = "gb18030", "Simplified Chinese (GB 18030)"
        JAPANESE = "cp932", "Japanese (Shift JIS)"
        MAC = "mac-roman", "Macintosh (Mac Roman)"
        DOS = "cp850", "MS-DOS (code page 850)"

    name = models.CharField(max_length=100, unique=True)
    columns = models.JSONField(default=dict, editable=False)
    numbers = models.CharField("number format", max_length=5, choices=Numbers, blank=True)
    encoding = models.CharField(max_length=20, choices=Encoding, blank=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
