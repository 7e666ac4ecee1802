"""User-defined symbols.

draft          a symbol being edited; `example_analysis` reports what is learned from it
validation     checks a symbol and completes its ports before it is saved
symbols        edits of the saved symbols, with undo; `import_export` reads and writes their files
explanations   the reasons for a recognition result
"""
