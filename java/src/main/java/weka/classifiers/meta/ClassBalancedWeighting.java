package weka.classifiers.meta;

import java.util.Random;
import weka.core.Instances;
import weka.core.TechnicalInformation;
import weka.core.WeightedInstancesHandler;
import wekacs.plugin.Citations;
import wekacs.plugin.Costs;
import wekacs.plugin.Rows;
import wekacs.plugin.SingleModelClassifier;

/** Weighting by cost after the classes have been given equal weight. */
public class ClassBalancedWeighting extends SingleModelClassifier {
  private static final long serialVersionUID = 1L;

  public ClassBalancedWeighting() {
    super(true);
  }

  @Override
  protected String summary() {
    return "Weights the training instances so that each class's total weight is in proportion to"
        + " its cost, whatever its size. Over J48 this is B-C45CS. A base learner that takes no"
        + " weights gets a weighted resample.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return Citations.liu2006();
  }

  @Override
  protected void train(Instances data, Costs costs) throws Exception {
    Instances weighted = Rows.weighted(data, costs);
    if (!(m_Classifier instanceof WeightedInstancesHandler)) {
      weighted = weighted.resampleWithWeights(new Random(getSeed()));
    }
    m_Classifier.buildClassifier(weighted);
  }

  public static void main(String[] arguments) {
    runClassifier(new ClassBalancedWeighting(), arguments);
  }
}
