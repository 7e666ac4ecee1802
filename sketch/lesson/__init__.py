"""Lessons, and their persistence.

page, view, backgrounds   the immutable runtime objects; `history` undoes edits to them
stored                    their versioned structs, which `serialization` encodes as JSON
file                      a lesson as one file, checked by `validation` and `limits`
store                     saves every edit: the `writer` thread updates the SQLite `database`
schema, migration         the store's tables, and the upgrade of an older store
tables                    the rows of lessons; `attachments` and `deleted_pages` have one table each
rescue, page_repair       recovery from a damaged store, whose rows `sqlite_reader` parses
paths, volumes            file locations, and the type of file system that holds them
"""
