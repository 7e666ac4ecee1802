"""Recognition accuracy on labelled ink.

samples   reads labelled drawings from files
scoring   classifies them with a library, and counts the errors
plots     renders the confusion matrix and the misclassified drawings
"""
