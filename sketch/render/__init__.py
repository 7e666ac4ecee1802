"""Converts a page to shapes, and shapes to pixels, for the screen, PNG, SVG and PDF.

page       the shapes of a whole page: its `schematic`, its `figure_text` and its ink
figure_text  places the written `annotations` and the `captions`, clear of `obstacles`
vectors    force and motion arrows; with `beam_diagrams` and `charts`, the overlays that `labels` annotates
working    an explanation, with `typesetting` for its math and `free_bodies` with `arrow_layout`;
           `working_layout` divides it into rows
           `constructions` draws its velocity polygons and the like
chart_steps  adds `beam_charts`, `response_charts` and `crank_charts` to a working, as `chart_sets` of
           `stacked_charts`
overlays   the arrows, diagrams and each `trace` that a page's view enables
shapes     the drawing primitives, coloured by a `theme`; `markers` combines them into small figures
painter    draws shapes on a skia canvas, with `fonts` and `smoothing`
pictures   paints backgrounds from cached rasters, which `rasterization` decodes, with `pdf_documents`
display    repaints only the `damage`, and caches handwriting as `tiles`; a zoom stretches a `zoom_snapshot`
box        rectangles and view transforms; `spatial_index` and `ink_index` answer range queries
"""
