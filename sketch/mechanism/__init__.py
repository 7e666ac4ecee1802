"""Mechanisms made of parts and joints: storage, editing and solution. Positions are page units, y down.

Data model   `parts`; `connections`, `meshes` and `rope_path` query what joints and ropes connect
Part kinds   `kinds`, each a `kind` with `kind_traits` and a `setting_table` of `settings` in `units`; each
             adds its parts to the `model_builder`
Schematics   `schematic_geometry`, `caption_placement`, `wheel_figure`, `gear_teeth`
Editing      `edits`
Solving      `building` makes a physics model; `analysis` and `run` solve it; `postprocessing` makes a `frame`
             of `posed_part` objects
Reporting    `report`, `period`

`annotations` holds labels and dimensions, and `references` keeps the ids in them valid. `connection_settings`
defines the settings of joints and contacts. No module here imports scipy until a model is solved.
"""
