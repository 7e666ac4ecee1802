"""InkML input and output, and exports.

inkml         reads and writes stroke groups as InkML
page_ink      converts between a page's strokes and those groups
runs          a simulation as evenly spaced frames, and as CSV
still_images  a page as PNG or SVG, and a lesson as PDF, with `working_sheets` for its solutions
page_results  a page with the overlays, traces and plots that its view enables
animation     a simulation as a GIF
export        the entry point, which selects the format by file suffix
sanitization  makes user text safe for XML and file names
options       default values, which `--help` imports without the modules above
"""
