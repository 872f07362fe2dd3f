package wekacs.trees;

/** Grows the trees of one forest, one after another. */
interface RandomTreeGrower {
  /** Grows a tree from the current bag. */
  Tree grow(Bootstrap bag, PredictorDraw draw);

  /** Returns the threshold between two neighbouring values; those below it go left. */
  static double threshold(double low, double high) {
    double middle = (high + low) / 2;
    return middle <= low ? high : middle;
  }
}
