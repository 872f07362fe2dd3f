package wekacs.trees;

/** A test on one predictor, in terms of bins. */
final class Split {
  final int predictor;
  final int branches;
  final boolean nominal;
  final int missingBin;

  /** The last bin of the first branch. */
  final int cut;

  Split(Bins bins, int predictor, int cut) {
    this.predictor = predictor;
    this.cut = cut;
    branches = bins.branches(predictor);
    nominal = bins.nominal[predictor];
    missingBin = bins.missingBin[predictor];
  }

  static Split nominal(Bins bins, int predictor) {
    return new Split(bins, predictor, bins.firstBin[predictor]);
  }

  /** Returns the branch of a bin that is not the missing one. */
  int branch(int bin) {
    return nominal ? bin - cut : (cut - bin) >>> 31;
  }
}
