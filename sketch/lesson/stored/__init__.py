"""The stored form of lessons: structs whose field names are the JSON keys of the lesson file and the store.

mechanism   parts, joints, sources, contacts, labels and dimensions
page        pages, notes, backgrounds and attachments
view        page views

Each struct converts with `from_runtime` and `to_runtime`, so a runtime field can be renamed without changing
the format. To store a new field, declare it with a default and add it to both methods.

A released field keeps its name, meaning and default. Version 2 only adds fields with defaults, so these
structs also decode version 1.
"""

FORMAT_VERSION = 2  # of both the lesson file and the store
