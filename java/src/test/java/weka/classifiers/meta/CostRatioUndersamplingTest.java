package weka.classifiers.meta;

import weka.classifiers.AbstractClassifierTest;
import weka.classifiers.Classifier;

public class CostRatioUndersamplingTest extends AbstractClassifierTest {
  public CostRatioUndersamplingTest(String name) {
    super(name);
  }

  @Override
  public Classifier getClassifier() {
    CostRatioUndersampling classifier = new CostRatioUndersampling();
    classifier.setCostRatio(3);
    classifier.setPositiveLabel("class1");
    return classifier;
  }
}
