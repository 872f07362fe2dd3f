"""Reading and writing ARFF, as Weka does."""
