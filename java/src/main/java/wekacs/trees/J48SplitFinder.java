package wekacs.trees;

import java.util.List;

/** Finds the best split on each predictor at a J48 node. */
interface J48SplitFinder {
  /** Returns the valid splits, in order of predictor. It may reorder the items. */
  List<J48Criterion.Candidate> candidates(int[] items, J48Criterion criterion);
}
