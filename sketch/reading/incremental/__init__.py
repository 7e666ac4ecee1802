"""Incremental reinterpretation of part of a page.

regions           partitions the sources and parts into independent regions
change_detection  finds the parts that the user has edited, which are locked
locked_parts      converts those to part candidates
sources           converts the user's picks to marks, and groups the strokes into sources
update            interprets each region and merges it into the page
reconciliation    converts the result to parts and joints, preserving their ids
"""
