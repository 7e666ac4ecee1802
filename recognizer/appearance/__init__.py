"""Template matching: a shortlist by histogram, then elastic alignment.

paths            all strokes of a drawing packed in one array
point_cloud      the drawing as 64 oriented points
histogram        a coarse orientation histogram of a point cloud, in every pose
point_features   local features at each point
warp             elastic warping of templates onto a drawing
template_index   the training examples, and their shortlist by histogram
match_features   the differences that remain after the warp
alignment        selection of the best alignments from a shortlist, with their match features
"""
