package weka.classifiers.trees;

import weka.classifiers.AbstractClassifier;
import weka.core.Instance;
import weka.core.Utils;
import wekacs.plugin.FastTreeClassifier;
import wekacs.trees.ColumnStore;
import wekacs.trees.J48Trainer;
import wekacs.trees.TreeModel;

/**
 * J48 with its default settings, trained faster.
 *
 * <p>Weka finds a class by the end of its name, so "FastJ48" would make "-W J48" ambiguous.
 */
public class J48Fast extends FastTreeClassifier {
  private static final long serialVersionUID = 1L;

  @Override
  protected AbstractClassifier stockLearner() {
    return new J48();
  }

  @Override
  protected boolean supports(ColumnStore columns) {
    return J48Trainer.supports(columns);
  }

  @Override
  protected TreeModel fit(ColumnStore columns, int[] rows, int[] labels, double[] weights)
      throws Exception {
    return J48Trainer.fit(columns, rows, labels, weights);
  }

  /** As in J48, a later class must be ahead by more than Weka's tolerance. */
  @Override
  public double classifyInstance(Instance row) throws Exception {
    double[] probabilities = distributionForInstance(row);
    int best = 0;
    for (int label = 1; label < probabilities.length; label++) {
      if (Utils.gr(probabilities[label], probabilities[best])) {
        best = label;
      }
    }
    return best;
  }

  public static void main(String[] arguments) {
    runClassifier(new J48Fast(), arguments);
  }
}
