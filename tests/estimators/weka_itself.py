"""Predictions from Weka's own command line."""

import csv

import numpy as np

from tests.support import weka

_OUTPUT = "weka.classifiers.evaluation.output.prediction.CSV -distribution -decimals 15"


def weka_predictions(class_name, *arguments, test_file, **options):
    """Each test row's label, and its probabilities in the header's order."""
    text = weka(class_name, "-T", test_file, "-classifications", _OUTPUT, *arguments, **options)
    rows = [row for row in csv.reader(text.splitlines()) if row and row[0].isdigit()]
    probabilities = [[float(cell.lstrip("*")) for cell in row[4:]] for row in rows]
    return [row[2].partition(":")[2] for row in rows], np.array(probabilities)
