"""The main screen.

whiteboard       lays out the screen, and handles keys
tool_controller  handles contacts on the page, with `gestures`, `pointer_gesture` and `hit_testing`
toolbar          the controls, with `recognition_popup`, `status`, `page_navigator` and `trays`
explain_panel    the working beside the figure, as `explain_view` shows it, with `explain_layout` and
                 `explain_gestures`
scene            builds the page's layers, according to the page's view and `viewport`
result_follower  reduces the view to keep results above the controls
chart_cards      the plots, placed by `card_layout` and moved by `card_gesture`
state            the tool, open panels and playback, with `page_editor` and `recognition_trigger`
"""
